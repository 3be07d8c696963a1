% weft.explain(F)
% weft.explain(F, 'code')
% [STEPS, TEXT] = weft.explain(...)
%
% Calls F once, with no arguments, and prints what ran for it: each kernel with
% the source lines that were fused into it, its types, arithmetic, schedule,
% bytes and time, and why it may be slow; each library call; and the compiler's
% flags. 'code' adds the generated code.
%
% With outputs it prints nothing. STEPS has a struct for each kernel or library
% call, and TEXT is the report.
%
%   x = gpuArray(rand(1e6, 1));
%   weft.explain(@() sum(exp(-x .^ 2)))
%
% See also: gputimeit, weft.fast, weft.stats.
function [steps, text] = explain(f, option)
  if nargin < 1 || ~is_function_handle(f)
    error('weft:invalid-argument', 'weft.explain: give a function handle that takes no arguments');
  end
  if nargin > 1 && ~(ischar(option) && strcmp(option, 'code'))
    error('weft:invalid-argument', 'weft.explain: the only option is ''code''');
  end
  [found, text] = __weft__('explain', f, nargin > 1);
  if nargout == 0
    fputs(stdout, text);
  else
    steps = found;
  end
end
