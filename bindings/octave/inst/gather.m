% X = gather(G)
% [X1, X2, ...] = gather(G1, G2, ...)
%
% Copy gpuArrays to the host. Any other value is returned as it is.
%
% See also: gpuArray.
function varargout = gather(varargin)
  if nargin ~= nargout + ~nargout
    error('Octave:invalid-fun-call', 'gather: give one output for each input');
  end
  [varargout{1:nargin}] = __weft__('gather', varargin{:});
end
