function out = fun_core_jumps(dev)
% break, continue and return from nested loops, do-until, switch in a loop, and short circuits that guard.
warning('off', 'Octave:possible-matlab-short-circuit-operator', 'local');
x = dev(0:29);
table = dev([3 1 4 1 5 9 2 6]);
out = {arrayfun(@first_pair, x), arrayfun(@digit_steps, x), arrayfun(@(k) guarded(k, table), x)};
end

function r = first_pair(n)
r = -1;
for a = 1:6
    if a == 2, continue; end
    for b = a:8
        if b > 6, break; end
        if a * b == n
            r = 10 * a + b;
            return
        end
    end
    r -= b;
end
end

function s = digit_steps(n)
s = 0;
do
    d = mod(n, 3);
    n = floor(n / 3);
    switch d
        case 0
            continue
        case 1
            s++;
        otherwise
            s *= 2;
            if s > 3, break; end
    end
    s += 0.25;
until n == 0
end

function y = guarded(k, t)
y = 0;
if k >= 1 && k <= numel(t) && t(k) > 2, y = 1; end
if k < 1 | k > 8 | t(k) < 2, y += 2; end
j = 1;
while j <= numel(t) && t(j) ~= k
    j++;
end
y += 4 * j;
end
