function out = fun_core_ranges(dev)
% Ranges with traced bounds and steps, fractional and integer-typed ones, and loop variables that outlive.
warning('off', 'Octave:infinite-loop', 'local');
x = dev(0:11);
v = dev(cos(1:40));
w = 2;
out = {arrayfun(@(n) numel(0:0.1:n / 10) + sum(n:-0.7:1), x), arrayfun(@(n) sum(v(1:n+1:end)), x), ...
       arrayfun(@(n) sum(v(n+3-w:n+3+w)) + sum(v(3*n+1:3*(n+1))), x), arrayfun(@(n) sum(n/3-1:n/3+1), x), ...
       arrayfun(@typed, x), arrayfun(@outlives, x), arrayfun(@endless, x)};
end

function s = typed(n)
s = uint8(0);
for k = uint8(n):-2:1
    s = s + k * 9;
end
end

function y = outlives(n)
for k = 4:n
end
y = 100 * numel(k) + sum(k);
end

function k = endless(n)
for k = 1:Inf
    if k^2 > n, break; end
end
end
