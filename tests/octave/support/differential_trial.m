function trial = differential_trial(test, way = '')
% Draws arguments for one expression, a way to pass them, and Octave's answers. Gives [] if Octave has none.
%
%   whole     gpuArrays, or some of them host arrays
%   captured  the same, captured by a kernel
%   pages     a kernel reads one of two pages, on the fourth axis of `data`, with `readers`
%   varying   the second page is shorter along some axes: by one, or it has one index left, or none
%   emptied   the first argument is [] on the second page
pick = @(choices) choices(randi(rows(choices)), :);
if isempty(way)
    way = pick({'whole'; 'whole'; 'captured'; 'pages'; 'varying'; 'varying'; 'varying'; 'emptied'}){1};
end
shapes = pick(test.shapes);
kinds = cellfun(@one_kind, pick(test.kinds)(1:numel(shapes)), 'UniformOutput', false);
count = numel(kinds);
trial.way = way;
trial.description = sprintf('%s, %s', way, strjoin(strcat(kinds, cellfun(@mat2str, shapes, 'UniformOutput', false)), ', '));
trial.on_device = rand(1, 3) < 0.7 & 1:3 <= count;
if strcmp(way, 'whole')
    % The first argument is the one that every expression uses.
    trial.on_device(1) |= ~any(trial.on_device(2:end) & test.uses(2:end));
end

pages = 1 + ~any(strcmp(way, {'whole', 'captured'}));
trial.data = {0, 0, 0};
trial.readers = repmat({@(x, p) x}, 1, 3);
for k = 1:count
    parts = arrayfun(@(p) differential_values(kinds{k}, shapes{k}), 1:pages, 'UniformOutput', false);
    trial.data{k} = cat(4, parts{:});
    if pages > 1, trial.readers{k} = @(x, p) x(:, :, :, p); end
end
if strcmp(way, 'emptied')
    trial.readers{1} = @page_or_empty;
elseif strcmp(way, 'varying')
    changes = randi(4, 1, 2) - 1;
    if ~any(changes) || rand() < 0.4, changes(:) = randi(3); end
    for k = find(rand(1, count) < 0.85)
        [trial.readers{k}, lengths] = shortening_reader(shapes{k}, changes);
        trial.description = sprintf('%s, argument %d then %s', trial.description, k, mat2str(lengths));
    end
end

try
    for p = 1:pages
        args = cellfun(@(read, x) read(x, p), trial.readers, trial.data, 'UniformOutput', false);
        % Octave's own fftn divides by zero on an empty array.
        assert(~isempty(args{1}) || isempty(strfind(test.text, 'fftn')));
        assert(test.applies(args{:}));
        trial.expected{p} = full(test.oracle(args{:}));
    end
    assert(class(trial.expected{1}), class(trial.expected{end}));
catch
    trial = [];
end
end

% Replaces the name of a set of classes by one of them. Doubles and singles are what programs mix most.
function kind = one_kind(kind)
floats = {'double', 'single'};
integers = {'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'};
numbers = [repmat(floats, 1, 5), integers];
sets = struct('float', {floats}, 'integer', {integers}, 'number', {numbers}, 'any', {[numbers, {'logical', 'logical'}]});
words = strsplit(kind);
if isfield(sets, words{end})
    words{end} = sets.(words{end}){randi(end)};
end
kind = strjoin(words);
end

function [reader, second] = shortening_reader(shape, changes)
varies = changes > 0 & shape(1:2) > 1;
second = shape(1:2);
for axis = find(varies)
    second(axis) = [shape(axis) - 1, 1, 0](changes(axis));
end
m = [shape(1), second(1)];
n = [shape(2), second(2)];
readers = {@(x, p) x(:, :, :, p), @(x, p) x(:, 1:n(p), :, p)
           @(x, p) x(1:m(p), :, :, p), @(x, p) x(1:m(p), 1:n(p), :, p)};
reader = readers{1 + varies(1), 1 + varies(2)};
end

function y = page_or_empty(x, p)
y = zeros(0, 0, 'like', x);
if p == 1
    y = x(:, :, :, p);
end
end
