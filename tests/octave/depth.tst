% Code and data that are long or deeply nested, as programs write them.

%!function agree(x, varargin)
%!  [folder, cleanup] = temporary_folder();
%!  write_text(fullfile(folder, 'generated.m'), 'function y = generated(x)', varargin{:});
%!  addpath(folder);
%!  restore = onCleanup(@() rmpath(folder));
%!  actual = arrayfun(@generated, gpuArray(x));
%!  evalc('expected = arrayfun(@generated, x);');  % Octave warns of each | in a condition
%!  assert_on_device(actual, expected, -1e-12);
%!endfunction
%!function text = nest(count, before, middle, after)
%!  text = [repmat(before, 1, count), middle, repmat(after, 1, count)];
%!endfunction

%!test agree([1 2], ['y = 0' sprintf(' + 0.%d * x', 1:10000) ';']);
%!test agree([1 2], 'v = [x, 1:20];', ['y = sum(v' repmat(' + v', 1, 10000) ');']);
%!test agree([1 9000], ['y = x == 0' sprintf(' || x == %d', 2:10000) ';']);
%!test agree([1 9000], 'y = 0;', ['if x == 0' sprintf(' | x == %d', 2:10000) ', y = 1; end']);
%!test agree([0.25 0.5], ['y = ' nest(1500, '1 + x * (', '1', ')') ';']);
%!test agree([1 2], ['y = ' nest(1500, 'abs(', 'x', ')') ';']);
%!test agree([1 2], ['y = ' nest(1500, '[', 'x', ']') ';']);
%!test agree([1 2], ['c = ' nest(1500, '{', 'x', '}') ';'], ['y = c' repmat('{1}', 1, 1500) ';']);
%!error <more than 2000 deep> agree([1 2], 'c = x;', repmat('c = {{{{{{{{{{c}}}}}}}}}}; ', 1, 20000), 'y = numel(c);');
%!test agree([1 2], 'y = 0;', nest(40, 'for k = 1:1, ', 'y += x;', ' end;'));

%!test  % chains of clauses
%! x = [0 1 50 51 52 777 1200 1201];
%! agree(x, 'if x < 1, y = -1;', sprintf('elseif x <= %d, y = %d;\n', [1:1200; 2:2:2400]), 'else, y = x; end');
%! agree(x, 'y = 0;', 'for k = 1:2', 'switch x', sprintf('case %d, y += %d; continue\n', [1:1200; 2:2:2400]), 'end', 'y -= 1; end');

%!test  % tables of signed, complex and named numbers, also with an entry that is computed
%! entries = sprintf('%.4f, -Inf, NaN, -pi / 2, %.4f - 2i\n', sin(1:10000));
%! agree([1 5000 5001 10001 15001 25000], ['t = [' entries '];'], 'y = t(x);');
%! agree([1 5001 5002 10002], ['t = [' sprintf('%.4f, ', sin(1:5000)) 'x, ' sprintf('%.4f, ', cos(1:5001)) '];'], 'y = t(x);');

%!test  % captured data is refused only where it is read too far down
%! [cells, fields, f] = deal(1, 1, @(x) x);
%! for k = 1:5000
%!   [cells, fields] = deal({cells}, struct('next', fields));
%!   if k <= 2000, f = @(x) f(x); end
%! end
%! assert_on_device(arrayfun(@(x) x + numel(cells{1}) + isstruct(fields.next), gpuArray(1:2)), [3 4]);
%! assert(error_from(@() arrayfun(f, gpuArray(1:2))).identifier, 'weft:unsupported');
