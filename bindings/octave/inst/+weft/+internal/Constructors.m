% What gpuArray() returns, so that gpuArray.zeros(3) reads like the call of a static method.
classdef Constructors
  methods
    function result = subsref(~, steps)
      names = {'colon', 'eye', 'false', 'Inf', 'inf', 'linspace', 'logspace', 'NaN', 'nan', 'ones', 'rand', ...
               'randi', 'randn', 'randperm', 'true', 'zeros'};
      if ~strcmp(steps(1).type, '.') || ~any(strcmp(steps(1).subs, names))
        error('weft:invalid-argument', 'gpuArray: the constructors are %s', strjoin(names, ', '));
      end
      if isscalar(steps)
        steps(2) = substruct('()', {});
      end
      result = __weft__('stock', steps(1).subs, steps(2).subs{:});
      if numel(steps) > 2
        result = subsref(result, steps(3:end));
      end
    end
  end
end
