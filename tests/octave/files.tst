% save and load.

%!function check_sample(loaded)
%!  assert_on_device(loaded.matrix, [pi -0.1; NaN Inf]);
%!  assert_on_device(loaded.scalar, single(1.5 - 2i));
%!  assert_on_device(loaded.nested.items{1}, reshape(intmax('int64') - (0:7), 2, 2, 2));
%!  assert_on_device(loaded.nested.items{2}, false(0, 3));
%!  assert(loaded.nested.items{3}, 'host');
%!endfunction

%!shared samples, folder, cleanup, file
%! samples = fullfile(fileparts(fileparts(which('run_tests'))), 'samples');
%! [folder, cleanup] = temporary_folder();
%! file = fullfile(folder, 'saved');

%!test check_sample(load(fullfile(samples, 'version1.txt')));
%!test check_sample(load(fullfile(samples, 'version1.bin')));

%!test
%! sample = load(fullfile(samples, 'version1.txt'));
%! for format = {{'-text'}, {'-binary'}, {'-binary', '-zip'}}
%!   save(format{1}{:}, file, '-struct', 'sample');
%!   check_sample(load(file));
%! end

%!test  % a handle keeps what it captured
%! g = gpuArray(1:3);
%! f = @(k) g(k);
%! save('-binary', file, 'f');
%! assert_on_device(load(file).f(2), 2);

%!test
%! g = gpuArray([1 2; 3 4]);
%! save('-ascii', file, 'g');
%! assert(load(file), [1 2; 3 4]);

%!test  % other formats are refused, and the file that was there survives
%! old = 1;
%! save('-binary', file, 'old');
%! for g = {gpuArray(1:3), gpuArray(1)}
%!   g = g{1};
%!   for format = {'-v7', '-v6', '-v4', '-hdf5'}
%!     fail('save(format{1}, file, ''g'')', 'cannot hold a gpuArray; gather it first');
%!     assert(load(file), struct('old', 1));
%!   end
%! end
%! s.inside = {g};
%! fail('save(file, ''-struct'', ''s'', ''-mat'')', 'cannot hold a gpuArray');
%! save('-v7', file, 'old');
%! assert(load('-v7', file), struct('old', 1));

%!test
%! write_text(file, strrep(fileread(fullfile(samples, 'version1.txt')), '# version: 1', '# version: 2'));
%! assert(error_from(@() load(file)).identifier, 'weft:file-version');
