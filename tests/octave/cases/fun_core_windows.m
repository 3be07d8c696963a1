function out = fun_core_windows(dev)
% Functions of a slice that is a matrix for some elements, and a vector or [] for others.
M = dev(reshape(mod((1:20) .^ 2, 11), 4, 5));
k = dev(1:4);
out = {arrayfun(@(n) sum(sum(M(1:n, 1:3))), k), arrayfun(@(n) max(max(M(1:n, n:end))), k), ...
       arrayfun(@(n) sum(mean(M(1:n, :))) + sum(sort(M(1:n, :))(:, 1)), k), arrayfun(@collected, dev(0:4))};
end

function y = collected(n)
P = [];
for j = 1:n
    P = [P; j, n, 1];
end
h = [];
if n > 2, h = [n 1]; end
h(h > 3) = [];
y = sum(sum(P) .^ 2) + 1000 * rows(h);
end
