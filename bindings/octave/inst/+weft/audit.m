% R = weft.audit(F)
% R = weft.audit(F, OTHER)
% R = weft.audit(..., 'seed', SEED)
%
% Is it rounding, or a bug? Calls F, which takes no arguments and computes an
% array on the device, many times with other rounding; docs/precision.md gives
% the cost. With no output it prints R.report.
%
%   R.value     what F returns when it is left alone, gathered
%   R.digits    the trustworthy decimal digits of each element
%   R.culprit   the step whose rounding costs the most, if much is lost
%   R.report    a paragraph that says all this, and what to do next
%
% Given someone else's result OTHER, of the same size, it also returns:
%
%   R.verdict   'identical'
%               'rounding'      within the measured noise
%               'single'        bears the mark of single precision
%               'different'     neither: look for a bug
%               'inconclusive'  could be a bug or harmless; the report says why
%   R.absolute, R.relative, R.ulps
%               the largest differences, each with a size and a linear index
%
% The arrays that F captures count as exact. Arithmetic on the host is not
% measured, and the report says when it finds some. rand, randn and randi give
% the same numbers in every call.
%
% See also: gpuArray, gputimeit.
function r = audit(f, varargin)
  if nargin < 1 || ~is_function_handle(f)
    error('weft:invalid-argument', 'weft.audit: give a function handle that takes no arguments, as in @() f(x)');
  end
  seed = 0;
  if numel(varargin) >= 2 && ischar(varargin{end - 1}) && strcmpi(varargin{end - 1}, 'seed')
    seed = varargin{end};
    varargin(end - 1:end) = [];
    if ~(isnumeric(seed) && isscalar(seed) && isreal(seed) && isfinite(seed) && seed >= 0 && seed == fix(seed))
      error('weft:invalid-argument', 'weft.audit: the seed must be a non-negative integer');
    end
  end
  if numel(varargin) > 1
    error('weft:invalid-argument', 'weft.audit: give one other result at most; the only option is ''seed''');
  end

  states = {rand('state'), randn('state')};
  result = __weft__('audit', @() call_from(states, f), uint64(gather(seed)), varargin{:});
  if nargout > 0
    r = result;
  else
    disp(result.report);
  end
end

function y = call_from(states, f)
  rand('state', states{1});
  randn('state', states{2});
  y = f();
end
