% assert_like_host(F, ARGS, OPTIONS...)
%
% Checks that arrayfun gives the interpreter's classes and values for F on gpuArrays. ARGS is an array, or a cell
% of arrays.
function assert_like_host(f, args, varargin)
  if ~iscell(args), args = {args}; end
  warning('off', 'Octave:logical-conversion', 'local');
  expected = arrayfun(f, args{:}, varargin{:});
  on_device = cellfun(@gpuArray, args, 'UniformOutput', false);
  actual = arrayfun(f, on_device{:}, varargin{:});
  if ~iscell(expected), [actual, expected] = deal({actual}, {expected}); end
  for k = 1:numel(expected)
    value = gather(actual{k});
    if ~strcmp(class(value), class(expected{k})) || ~isequaln(value, expected{k})
      error('%s gives the %s %s, expected the %s %s', func2str(f), class(value), mat2str(double(value)), ...
            class(expected{k}), mat2str(double(expected{k})));
    end
  end
end
