function differential(pattern)
% Compares the builtins with plain Octave on seeded random arguments: on whole gpuArrays, inside arrayfun, and
% inside arrayfun with sizes that differ by element. Refusing a form is allowed, so long as each expression
% runs somewhere; another answer never is.
%
% By default each expression gets one trial, and on a device that compiles slowly only a sample does.
% WEFT_TEST_FULL=1 tries every shape and kind in every way. WEFT_SEED changes the draws, and a regular
% expression picks the expressions to run.
cases = differential_cases();
numbers = 1:numel(cases);
thorough = full_run();
seed = max(0, str2double(getenv('WEFT_SEED')));
if nargin > 0
    numbers = find(~cellfun(@isempty, regexp({cases.text}, pattern, 'once')));
elseif ~thorough && ~any(strcmp(getenv('WEFT_DEVICE'), {'cpu', 'reference'}))
    numbers = numbers(1 + mod(seed, 12):12:end);
end
warning('off', 'all');
warning('error', 'weft:host-fallback');

totals = struct('agreed', 0, 'refused', 0, 'undefined', 0, 'failed', 0);
for number = numbers
    totals = run_case(cases(number), 1000 * seed + number, thorough, totals);
end
printf('%d agreed, %d refused, %d undefined in Octave, %d failed\n', struct2cell(totals){:});
if totals.failed > 0 || totals.agreed == 0
    error('differential: results differ from plain Octave''s');
end
end

function totals = run_case(test, seed, thorough, totals)
rand('state', seed);
randn('state', seed);
parts = strsplit(test.text, ' => ');
f = str2func(['@(a, b, c) ' parts{1}]);
output = max(1, str2double(parts{end}) * (numel(parts) > 1));
ways = {@on_whole_arrays, @in_kernel, @with_varying_sizes, @with_single_elements, @with_no_elements, @with_blank};
% Octave's own fftn divides by zero on an empty array.
if ~isempty(strfind(test.text, 'fftn'))
    ways = ways(1:4);
end
shapes = test.shapes(randperm(end), :);
kinds = test.kinds(randperm(end), :);
before = totals;
for trial = 0:max(rows(shapes), rows(kinds)) - 1
    shape = shapes(1 + mod(trial, end), :);
    kind = kinds(1 + mod(trial, end), :);
    for way = ways(randperm(end))
        draw = @() cellfun(@differential_values, kind, shape, 'UniformOutput', false);
        try
            outcome = way{1}(f, output, draw(), draw());
        catch problem
            outcome = 'refused';
            if ~any(strcmp(problem.identifier, {'weft:unsupported', 'weft:host-fallback'}))
                outcome = 'failed';
                printf('FAIL %s, %s, %s %s: %s\n', test.text, func2str(way{1}), strjoin(kind, ', '), ...
                       strjoin(cellfun(@mat2str, shape, 'UniformOutput', false)), problem.message);
            end
        end
        totals.(outcome) = totals.(outcome) + 1;
        if ~thorough && totals.agreed > before.agreed, return; end
    end
end
if totals.agreed == before.agreed && totals.failed == before.failed
    printf('FAIL %s: it never ran\n', test.text);
    totals.failed = totals.failed + 1;
end
end

function y = nth_output(f, output, a, b, c)
if output == 1
    y = f(a, b, c);
elseif output == 2
    [~, y] = f(a, b, c);
else
    [~, ~, y] = f(a, b, c);
end
end

function [y, defined] = oracle(f, output, args)
args(end+1:3) = {0};
try
    y = full(nth_output(f, output, args{:}));
    defined = true;
catch
    [y, defined] = deal([], false);
end
end

function outcome = on_whole_arrays(f, output, args, ~)
outcome = 'undefined';
[expected, defined] = oracle(f, output, args);
if ~defined, return; end
args = cellfun(@gpuArray, args, 'UniformOutput', false);
args(end+1:3) = {0};
try
    actual = gather(nth_output(f, output, args{:}));
catch problem
    % A whole real gpuArray never turns complex.
    if iscomplex(expected) && strcmp(problem.identifier, 'weft:needs-complex'), return; end
    rethrow(problem);
end
compare(actual, size(actual), expected);
outcome = 'agreed';
end

function outcome = in_kernel(f, output, first, second)
page = @(x, p) x(:, :, :, p);
outcome = on_two_pages(f, output, first, second, repmat({page}, 1, 3));
end

% On the second page, each axis that is longer than 1 loses its last index, or keeps one, or none.
function outcome = with_varying_sizes(f, output, first, second)
outcome = with_lengths(f, output, first, second, @(n, p) n + 1 - p);
end

function outcome = with_single_elements(f, output, first, second)
outcome = with_lengths(f, output, first, second, @(n, p) 1 + (n - 1) * (2 - p));
end

function outcome = with_no_elements(f, output, first, second)
outcome = with_lengths(f, output, first, second, @(n, p) n * (2 - p));
end

function outcome = with_lengths(f, output, first, second, kept)
pages = {@(x, p) x(:, :, :, p), @(x, p) x(:, 1:kept(columns(x), p), :, p)
         @(x, p) x(1:kept(rows(x), p), :, :, p), @(x, p) x(1:kept(rows(x), p), 1:kept(columns(x), p), :, p)};
readers = pages([1 1 1]);
for k = 1:numel(first)
    readers(k) = pages(1 + (rows(first{k}) > 1), 1 + (columns(first{k}) > 1));
end
outcome = on_two_pages(f, output, first, second, readers);
end

% On the second page, the first argument is [].
function outcome = with_blank(f, output, first, second)
page = @(x, p) x(:, :, :, p);
outcome = on_two_pages(f, output, first, second, {@page_or_blank, page, page});
end

function y = page_or_blank(x, p)
y = zeros(0, 0, 'like', x);
if p == 1
    y = x(:, :, :, p);
end
end

% One kernel computes the function of two sets of arguments, with an element for each number in the results.
function outcome = on_two_pages(f, output, first, second, readers)
second_as_read = cellfun(@(read, x) read(cat(4, x, x), 2), readers(1:numel(second)), second, 'UniformOutput', false);
outcome = 'undefined';
[expected{1}, defined(1)] = oracle(f, output, first);
[expected{2}, defined(2)] = oracle(f, output, second_as_read);
if ~all(defined) || ~strcmp(class(expected{1}), class(expected{2})), return; end
data = cellfun(@(x, y) gpuArray(cat(4, x, y)), first, second, 'UniformOutput', false);
data(numel(first)+1:3) = {zeros(1, 1, 1, 2)};
[K, P] = ndgrid(1:max([1, cellfun(@numel, expected)]), 1:2);
[values, sizes{1:4}] = arrayfun(@(k, p) probe(f, output, readers, data, k, p), gpuArray(K), gpuArray(P));
[values, sizes{:}] = gather(values, sizes{:});
for p = 1:2
    shape = cellfun(@(s) s(1, p), sizes);
    compare(values(1:numel(expected{p}), p), shape, expected{p});
end
outcome = 'agreed';
end

function [value, s1, s2, s3, s4] = probe(f, output, readers, data, k, p)
y = nth_output(f, output, readers{1}(data{1}, p), readers{2}(data{2}, p), readers{3}(data{3}, p));
value = zeros(1, 1, 'like', y);
if k <= numel(y)
    value = y(k);
end
[s1, s2, s3, s4] = size(y);
end

function compare(actual, shape, expected)
shape(end+1:4) = 1;
if ~strcmp(class(actual), class(expected))
    error('the class is %s, expected %s', class(actual), class(expected));
elseif ~isequal(shape, size(expected, 1:4))
    error('the size is %s, expected %s', mat2str(shape), mat2str(size(expected)));
end
[actual, expected] = deal(actual(:), expected(:));
same = actual == expected;
if isfloat(expected)
    % Sums cancel, so the tolerance has a floor that follows the typical result.
    finite = abs(expected(isfinite(expected)));
    typical = median([finite; finite; 0]);
    tolerance = merge(isa(expected, 'single'), 2e-4, 1e-11);
    near = @(x, y, size) x == y | (isfinite(y) & abs(x - y) <= tolerance * (size + typical));
    magnitude = merge(isfinite(expected), abs(expected), ones(size(expected), class(expected)));
    same = (isnan(actual) & isnan(expected)) ...
           | (near(real(actual), real(expected), magnitude) & near(imag(actual), imag(expected), magnitude));
end
k = find(~same, 1);
if ~isempty(k)
    error('element %d is %s, expected %s', k, num2str(actual(k), 17), num2str(expected(k), 17));
end
end
