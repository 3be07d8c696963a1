% Three results differ a little from Weft's. An audit tells which is rounding, which lost precision and which is wrong.
x = linspace(1, 2, 1000);
g = gpuArray(x);
f = @() sqrt(g .^ 2 + 1) ./ g;

reordered = weft.audit(f, sqrt(1 + 1 ./ x .^ 2));
narrowed = weft.audit(f, double(sqrt(single(x) .^ 2 + 1)) ./ x);
mistaken = weft.audit(f, sqrt(x .^ 2 + 1.00003) ./ x);
printf('%s, %s, %s\n', reordered.verdict, narrowed.verdict, mistaken.verdict);
disp(narrowed.report);

% Prints:
%   rounding, single, different
