function out = fun_core_growth(dev)
% Arrays that start as [] or undefined and grow as rows, columns and matrices, on some paths only.
x = dev(0:14);
[a, b, c] = arrayfun(@divisors, x);
[d, e] = arrayfun(@tables, x);
out = {a, b, c, d, e, arrayfun(@best_of, x), arrayfun(@queue, x)};
end

function [total, shape, last] = divisors(n)
row = [];
column = [];
for k = 1:n
    if mod(n, k) == 0
        row(end+1) = k;
        column = [column; k^2];
    end
end
total = sum(row) + sum(column) + numel([row, 7]);
shape = [1 10 100 1000] * [size(row), size(column)]';
last = 0;
if ~isempty(row), last = row(end) + column(1); end
end

function [a, b] = tables(n)
R = [];
C = [];
for k = 1:mod(n, 4) + 1
    R(end+1, :) = [k, n, k * n];
    C(:, end+1) = [k; -n];
    fresh(k) = k + n;
end
C(3, 1) = 5;
a = sum(R(:, 3)) + rows(R) + sum(fresh);
b = sum(C(:) .* (1:numel(C))') + columns(C);
end

function y = best_of(n)
best = [];
for k = 1:n
    v = sin(k * n);
    if v > 0 && (isempty(best) || v < best), best = v; end
end
if isempty(best), y = -1; else, y = 2 * best; end
end

function visits = queue(n)
pending = [n, 1];
visits = 0;
while ~isempty(pending)
    head = pending(1);
    pending(1) = [];
    visits += head;
    if head > 3, pending = [pending, floor(head / 2), head - 4]; end
end
end
