% FAST = weft.compile(F)
%
% Returns a function handle that means what F means, and whose loops are compiled.
% F is a handle or a function's name. The loops of the functions that it calls
% are compiled too.
%
% A parfor, or a for whose turns are independent, becomes a kernel on the selected
% device. Other loops become native code on the CPU, or launches of whole-array
% operations. A turn that prints, plots, fails or calls a function that Weft lacks
% runs in the interpreter, and the others stay compiled.
%
% A function that calls itself is compiled up to 200 calls deep. A parfor draws its
% random numbers on the device; other loops get the interpreter's.
%
% If an argument is a gpuArray, the numeric results are gpuArrays.
%
%   fast = weft.compile(@all_pairs);
%   d = fast(patches);
%   weft.explain(@() fast(patches))   % what each loop became
%
% See also: arrayfun, weft.explain.
function fast = compile(f)
  if nargin == 1 && ischar(f) && isrow(f)
    % The caller may see functions that this file cannot.
    if isempty(regexp(f, '^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$', 'once'))
      error('weft:invalid-argument', 'weft.compile: ''%s'' is not the name of a function', f);
    end
    f = evalin('caller', ['@' f]);
  end
  if nargin < 1 || ~is_function_handle(f)
    error('weft:invalid-argument', 'weft.compile: give a function handle or name, as in weft.compile(@simulate)');
  end
  fast = @(varargin) __weft__('compiled', f, varargin{:});
end
