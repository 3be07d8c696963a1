function out = fun_core_joins(dev)
% Variables whose class, size or existence differs between paths.
x = dev(1:12);
M = dev(reshape(sin(1:36), 3, 12));
counts = dev(int32(1:12));
out = {arrayfun(@(n) vector_sum(n, M), x), arrayfun(@(n) integer_sum(n, counts), x), arrayfun(@sizes, x), ...
       arrayfun(@sometimes_set, x), arrayfun(@labels, x), arrayfun(@swapped, x), arrayfun(@spiral, x)};
end

function y = vector_sum(n, M)
s = 0;
for k = 1:n
    s = s + M(:, k);
end
y = s(2) + numel(s);
end

function s = integer_sum(n, counts)
s = 0.4;
for k = 1:n
    s = s + counts(k) / 2;
end
end

function y = sizes(n)
if n < 4
    v = [1 2];
elseif n < 8
    v = n;
else
    v = 1:n;
end
y = sum(v .* 2) + 100 * numel(v) + v(end);
end

function y = sometimes_set(n)
if n > 6, extra = n / 2; end
for k = 1:n
    if k > 1, y = y + previous; else, y = 0; end
    previous = k;
end
if n > 8, y += extra; end
y += exist('extra', 'var');
end

function y = labels(n)
if mod(n, 2), kind = 'odd'; else, kind = 'even'; end
switch kind
    case 'odd', y = 1;
    case {'even', 'none'}, y = 2;
end
y += 10 * strcmp(kind, 'even') + 100 * numel(kind);
end

function y = swapped(n)
a = zeros(1, 20);
b = ones(1, 20);
for k = 1:n
    kept = a;
    a(k) = b(k + 1) + k;
    [a, b] = deal(b, a);
    b(1) += sum(kept);
end
y = a * (1:20)' + sum(b);
end

function z = spiral(n)
z = 1;
for k = 1:n
    z = z * 1.1;
    if k == 5, z = z * 1i; end
end
end
