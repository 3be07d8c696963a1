function out = fun_core_blanks(dev)
% Arrays that are [], scalars or empty for some elements only have Octave's shapes for each.
counts = dev(0:3);
uses = {@(n) sort(some(n)), @(n) max(some(n)), @(n) some(n)(some(n) > 1), @(n) [some(n), some(n)], ...
        @(n) (1:n)((1:n) > 1), @(n) find((1:n) > 1), @(n) diff(1:n), @(n) unique(1:n), @(n) rest((1:n)'), ...
        @(n) without_large((1:n)'), @(n) without_large(ones(n, 2)), @(n) with_row(some(min(n, 1)), n)};
out = cellfun(@(use) arrayfun(@(n) size(use(n)) * [10; 1], counts), uses, 'UniformOutput', false);
end

function v = some(n)
v = [];
if n > 0
    v = 1:n;
end
end

function v = rest(v)
v = v(2:end);
end

function v = without_large(v)
v(v(:) >= numel(v) - 1) = [];
end

function v = with_row(v, n)
v(end+1, :) = ones(1, 3 - 2 * (n > 0));
end
