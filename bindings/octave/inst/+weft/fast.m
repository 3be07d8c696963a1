% [Y1, Y2, ...] = weft.fast(F, X1, X2, ...)
%
% Calls F(X1, X2, ...) in fast arithmetic: what it computes on gpuArrays may use
% fused multiply-add and may be reassociated, so the last digits can change and
% can differ between devices. NaN, Inf and subnormal numbers keep their meaning.
%
% The mode belongs to the expressions that F builds, whenever they are
% evaluated. It ends when F returns or fails. It may be used inside arrayfun too.
%
%   x = gpuArray(rand(1e6, 1));
%   y = weft.fast(@() (3 * x + 2) .* x + 1);
%
% See also: weft.explain.
function varargout = fast(f, varargin)
  if nargin < 1 || ~is_function_handle(f)
    error('weft:invalid-argument', 'weft.fast: give a function handle, as in weft.fast(@() a .* b + c)');
  end
  [varargout{1:nargout}] = __weft__('fast', f, varargin{:});
end
