% Octaves that share a cache of kernels.

%!function hits = hits_among(count, cache, varargin)
%!  outputs = run_octaves(count, [{['WEFT_CACHE_DIR=', cache], 'WEFT_LOG=kernels'}, varargin], load_package(), ...
%!                        'assert(gather(gpuArray([1 3]) * 0.5 + 1.25), [1.75 2.75]);');
%!  hits = numel(strfind([outputs{:}], 'loaded from disk in'));
%!  assert(hits + numel(strfind([outputs{:}], 'compiled in')), count);
%!endfunction

%!test
%! [cache, cleanup] = temporary_folder();
%! count = merge(full_run(), 8, 3);
%! assert(hits_among(count, cache) < count);
%! entries = glob(fullfile(cache, 'kernels', '*', '*'));
%! assert(numel(entries), 1);
%!
%! whole = fileread(entries{1});
%! write_text(entries{1}, whole(1:floor(end / 2)));
%! assert(hits_among(count, cache) < count);
%! assert(hits_among(1, cache), 1);
%!
%! % Not even root can make a folder inside a file.
%! assert(hits_among(2, entries{1}), 0);
%!
%! another_model = merge(strncmp(computer(), 'x86_64', 6), 'x86-64', 'wide');
%! assert(hits_among(1, cache, ['WEFT_TEST_CPU=', another_model], 'POCL_MAX_WORK_GROUP_SIZE=32'), 0);
