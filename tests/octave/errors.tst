% What arrayfun says when it cannot run a function, or when an element fails.

%!function problem = fault(name, x = 1:4)
%!  problem = error_from(@() arrayfun(@(v) faulty(v, name), gpuArray(x)));
%!endfunction
%!function check(problem, identifier, varargin)
%!  assert(problem.identifier, identifier);
%!  for pattern = varargin
%!    assert(~isempty(regexp(problem.message, pattern{1}, 'once')), 'no "%s" in: %s', pattern{1}, problem.message);
%!  end
%!endfunction

%!test check(fault('eval'), 'weft:unsupported', 'eval', 'faulty\.m\D+5\>', '; \w');
%!test check(fault('file'), 'weft:unsupported', 'fopen', 'faulty\.m\D+7\>');
%!test check(fault('global'), 'weft:unsupported', 'global', 'faulty\.m\D+9\>');
%!test check(fault('try'), 'weft:unsupported', 'try', 'faulty\.m\D+11\>');
%!test check(fault('recursion'), 'weft:unsupported', '[Rr]ecurs', 'faulty\.m\D+13\>');
%!test check(fault('undefined'), 'Octave:undefined-function', '''no_such_function'' undefined', 'faulty\.m\D+21\>');
%!test check(fault('error'), 'faulty:large', '^value 3 is too large', 'element 3\>');

%!test  % branches that known values rule out are not compiled
%! assert_on_device(arrayfun(@(v) faulty(v, 'none'), gpuArray(1:2)), [-1 -2]);

%!test  % a bad index reads like Octave's own error, with the first element that fails
%! for bad = [4, 0, -1, 1.5]
%!   own = error_from(@() faulty(bad, 'index'));
%!   check(fault('index', [1 2 3 3 bad 9]), own.identifier, ['^' regexptranslate('escape', own.message)], 'element 5\>', 'faulty\.m\D+16\>');
%! end

%!test  % a value that no device can hold is an error only where it is used
%! s = struct('table', containers.Map(), 'scale', 2);
%! assert_on_device(arrayfun(@(x) x * s.scale, gpuArray(1:2)), [2 4]);
%! check(error_from(@() arrayfun(@(x) x + s.table, gpuArray(1:2))), 'weft:unsupported', 'containers.Map');

%!error <undefined function 'no_such_function'> arrayfun(@no_such_function, gpuArray(1:2))
%!error <UniformOutput> arrayfun(@(x) [x x], gpuArray(1:2))
%!error <1x2.*1x3> arrayfun(@plus, gpuArray(1:2), 1:3)
%!error <called with too many inputs> arrayfun(@tripled, gpuArray(1:2), 1)
%!error id=weft:unsupported arrayfun(@(x) x, gpuArray(1:2), 'ErrorHandler', @(varargin) 0)
%!error <invalid use of colon> arrayfun(@(x) x + Inf(:), gpuArray(1:2))
