function out = fun_core_containers(dev)
% Structs and cells that are changed in loops and branches, and indexed by counters and by the data.
x = dev(1:9);
layers = {dev([1 2; 3 4; 5 6]), [0.5 -1 2], single(3)};
items = struct('weight', {2, 5, 3}, 'name', {'ab', 'cde', 'f'}, 'at', {[1 2], [3 4], [5 6]});
out = {arrayfun(@track, x), arrayfun(@(v) network(v, layers), x), arrayfun(@(k) lookups(k, items), x), ...
       arrayfun(@buckets, x), arrayfun(@by_name, x)};
end

function y = track(n)
s = struct('position', [0 0], 'label', 'start');
for k = 1:n
    s.position(1 + mod(k, 2)) += k;
    s.inner.steps = k;
    if k == 4, s.mark = s.position; end
end
y = s.position * [1; 2] + s.inner.steps + numel(s.label);
if isfield(s, 'mark'), y += s.mark(2); end
end

function y = network(v, layers)
y = [v; 1];
kept = {};
for k = 1:numel(layers)
    y = tanh(layers{k} * y / 10);
    kept{end+1} = y;
end
y = y + sum(cellfun(@numel, kept));
end

function y = lookups(k, items)
j = mod(k, 3) + 1;
chosen = items(j);
y = items(j).weight + chosen.at(2) + numel(items(j).name) + sum([items.weight]);
items(j).weight = -k;
y += items(2).weight;
end

function y = buckets(n)
c = cell(1, 3);
for k = 1:n
    j = mod(k * n, 3) + 1;
    c{j}(end+1) = k;
end
[first, second] = c{1:2};
y = sum(first) + 10 * numel(second) + 100 * sum([c{:}]);
end

function y = by_name(n)
s.a = n; s.bb = [1 2] * n;
names = fieldnames(s);
y = 0;
for k = 1:numel(names)
    y += sum(s.(names{k})) * k;
end
for name = {'bb', 'a'}
    y += numel(s.(name{1}));
end
end
