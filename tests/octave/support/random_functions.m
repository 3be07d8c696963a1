function random_functions(count)
% Compares arrayfun on gpuArrays with Octave's interpreter, on seeded random functions: the bits and classes of
% the results, and which element fails first. A mismatch is shrunk and printed. So is a refusal, unless
% the manual lists it.
%
% COUNT functions run, or 30 times as many if WEFT_TEST_FULL=1. WEFT_SEEDS=17 or WEFT_SEEDS=100-199 picks others,
% and shows the refusals too.
seeds = 1:count * merge(full_run(), 30, 1);
chosen = sscanf(getenv('WEFT_SEEDS'), '%d-%d');
if ~isempty(chosen), seeds = chosen(1):chosen(end); end
warning('off', 'all');
warning('error', 'weft:host-fallback');

eval(["function code = size_code(a)\ncode = 1000 * rows(a) + columns(a);\nend\n", ...
      "function b = element_of(a, e)\nb = zeros(1, 'like', a);\nif ~isempty(a), b = a(min(end, e)); end\nend\n", ...
      "function code = class_code(a)\ncode = sum(class(a));\nend\n", ...
      "function z = if_real(z)\nif ~isreal(z), z = 1; end\nend\n", ...
      "function [a, v] = constant_pair(a, varargin)\nv = [varargin{1:2}];\nend\n"]);
grammar = random_grammar();
totals = struct('agreed', 0, 'failed_alike', 0, 'refused', 0, 'differed', 0);
for seed = seeds
    rand('state', seed);
    data = random_data();
    % Most functions are short, since compiling takes the time.
    long = mod(seed, 5) == 0;
    derivation = [random_source(grammar, merge(long, 'F', 'S'), ~long / 2), "\3", random_source(grammar, 'S', 3)];
    attempt = @(derivation) compare(source_of(grammar, derivation, class(data.captures{3})), data);
    [outcome, reason] = attempt(derivation);
    totals.(outcome)++;
    if strcmp(outcome, 'differed') || (strcmp(outcome, 'refused') && isscalar(chosen))
        derivation = shrunk(grammar, derivation, @(smaller) strcmp(attempt(smaller), outcome));
        [~, reason] = attempt(derivation);
        printf('FAIL seed %d: %s\n%s\n', seed, reason, source_of(grammar, derivation, class(data.captures{3})).functions);
    elseif strcmp(outcome, 'refused') && ~isempty(chosen)
        printf('seed %d: %s\n', seed, reason);
    end
    fflush(stdout);
end
printf('%d agreed, %d agreed on an error too, %d refused, %d differed\n', struct2cell(totals){:});
if totals.differed > 0 || totals.refused > 1 + 0.03 * numel(seeds)
    error('random_functions: results differ from plain Octave''s, or too many functions are refused');
end
end

function data = random_data()
pick = @(values, varargin) reshape(values(ceil(rand(varargin{:}) * end)), varargin{:});
plain = [-3:5, 0.5, -1.5, 2.5, 1/3, -0.7, 100.1];
odd = [plain, NaN, NaN, Inf, -Inf, -0, 1e300, 2^31, -2^31 - 1, 1e-310];
% The rows and columns of the elements, and whether x and y expand over them.
shape = pick({[1, 11], [19, 1], [3, 4], [9, 2]}, 1, 1){1};
expands = rand() < 0.5;
data.args = {pick(odd, shape(1), merge(expands, 1, shape(2))), pick(plain, merge(expands, 1, shape(1)), shape(2)), ...
                  pick(1:3, shape(1), shape(2)), reshape(1:prod(shape), shape)};
type = pick({'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'}, 1, 1){1};
data.captures = {pick(pick({odd, plain, plain}, 1, 1){1}, 1, pick([4, 5, 9, 20], 1, 1)), ...
                 pick(plain, pick(3:5, 1, 1), pick(4:6, 1, 1)), cast(pick([-9:9, 100, -128, 3e4, 2e9], 1, 4), type), ...
                 pick(plain, 1, 1)};
data.on_device = rand(1, 4) < [0.5, 0.5, 0.5, 0];
end

% The function returns the variables that it assigns. For an array, `observed` gives the size and one element.
function source = source_of(grammar, derivation, type)
bodies = ostrsplit(regexprep(derivation, {"\1.", "\2"}, ''), "\3");
bodies{2} = strrep(bodies{2}, 'helper(', 'constant_pair(');
[names, values] = deal(grammar.variables(:, 1)', grammar.variables(:, 2)');
among = @(text, pattern) ismember(names, regexp(text, pattern, 'match'));
start = @(used) sprintf('%s = %s;\n', [names(used); values(used)]{:});

targets = strjoin(regexp(bodies{1}, '^(\[[^=]*|\w\>)', 'match', 'lineanchors'));
outputs = names(among([targets, ' a'], '\w'));
observations = regexprep(outputs, {'^[vwmruq]$', '^t$', '^d$', '^h$', '^s$', '^l$'}, ...
                         {'size_code($0), element_of($0, e)', 't.one, element_of(t.many, e)', 'd{i}', 'h(2)', ...
                          'class_code(s), double(s), s + 0', 'class_code(l), size_code(l), double(element_of(l, e))'});
source.observations = strsplit(regexprep(strjoin(observations, ', '), ', e\)', ',e)'), ', ');

signature = '(x, y, i, e, V, M, N, C)';
list = strjoin(outputs, ', ');
source.functions = sprintf('function [%s] = program%s\n%s%s\nend\n', list, signature, ...
                           start(among([bodies{1}, ' a'], '\<\w\>')), bodies{1});
if ~isempty(strfind(bodies{1}, 'helper'))
    source.functions = [source.functions, sprintf('function [a, v] = helper%s\n%s%s\nend\n', signature, ...
                                                  start(among([bodies{2}, ' a v'], '\<\w\>')), bodies{2})];
end
source.functions = regexprep(source.functions, {'\<T\(', '\n+'}, {[type, '('], "\n"});
source.observer = sprintf('function varargout = observed%s\n[%s] = program%s;\nvarargout = {%s};\nend\n', ...
                          signature, list, signature, strjoin(source.observations, ', '));
end

function [outcome, reason] = compare(source, data)
eval([strrep(source.functions, 'minus(', 'exact_minus('), source.observer]);
args = data.args;
shape = size(args{end});
elements = cellfun(@(x) (x .* ones(shape))(:), args, 'UniformOutput', false);
expected = cell(prod(shape), numel(source.observations));
problems = cell(prod(shape), 1);
inputs = num2cell([elements{:}]);
for k = 1:prod(shape)
    try
        [expected{k, :}] = observed(inputs{k, :}, data.captures{:});
    catch problem
        problems{k} = problem;
    end
end

eval(source.functions);
captures = data.captures;
captures(data.on_device) = cellfun(@gpuArray, captures(data.on_device), 'UniformOutput', false);
f = closure(captures{:});
passes = cellfun(@isempty, problems);
[outcome, reason] = deal(merge(all(passes), 'agreed', 'failed_alike'), '');
try
    if ~all(passes)
        first = find(~passes, 1);
        same_problem(@() on_device(f, args, columns(expected)), problems{first}, first);
        if ~any(passes), return; end
        % The others must still be right. Keeping the shape saves a compilation.
        kept = 1:prod(shape);
        kept(~passes) = find(passes, 1);
        args = cellfun(@(x) reshape(x(kept), shape), elements, 'UniformOutput', false);
        [expected, inputs] = deal(expected(kept, :), inputs(kept, :));
    end
    % A call that differs only in what its gpuArrays hold comes first, so that the real one repeats its trace.
    backward = @(x) reshape(x(end:-1:1), size(x));
    captures(data.on_device) = cellfun(@(x) gpuArray(backward(x)), data.captures(data.on_device), 'UniformOutput', false);
    try
        on_device(closure(captures{:}), cellfun(backward, args, 'UniformOutput', false), columns(expected));
    end
    actual = on_device(f, args, columns(expected));
    for k = 1:numel(actual)
        same_values(actual{k}(:), expected(:, k), source.observations{k}, inputs);
    end
catch problem
    [outcome, reason] = deal(merge(is_documented(problem), 'refused', 'differed'), problem.message);
end
end

% Each row has words of a refusal, and those with which the manual lists it.
function yes = is_documented(problem)
known = {'wraps its earlier self', 'wraps its earlier self'
         'its dimension differs between elements', 'a default dimension that differs between elements'
         'whose bounds are NaN', 'computed bound of NaN'
         'for the first element, and of a class', 'A result whose first element is logical'};
manual = regexprep(fileread(fullfile(fileparts(mfilename('fullpath')), '../../../docs/octave.md')), '\s+', ' ');
listed = cellfun(@(said, written) any(strfind(problem.message, said)) && any(strfind(manual, written)), ...
                 known(:, 1), known(:, 2));
yes = strcmp(problem.identifier, 'weft:unsupported') && any(listed);
end

function f = closure(V, M, N, C)
f = @(x, y, i, e) observed(x, y, i, e, V, M, N, C);
end

function results = on_device(f, args, count)
args = cellfun(@gpuArray, args, 'UniformOutput', false);
[results{1:count}] = arrayfun(f, args{:});
[results{:}] = gather(results{:});
end

% An error that every element meets first is raised while tracing, and names none.
function same_problem(run, expected, element)
try
    run();
catch problem
    named = sscanf(regexp(problem.message, '\(element \d+', 'match', 'once'), '(element %d');
    if strcmp(problem.identifier, 'weft:unsupported'), rethrow(problem); end
    if [named, 1](1) == element && strcmp(problem.identifier, expected.identifier), return; end
    error('"%s" (%s), expected "%s" (%s) from element %d', problem.message, problem.identifier, expected.message, ...
          expected.identifier, element);
end
error('no error, expected "%s" from element %d', expected.message, element);
end

function same_values(actual, expected, name, inputs)
expected = cellfun(@(x) x, expected);
if ~strcmp(class(actual), class(expected))
    error('%s is %s, expected %s', name, class(actual), class(expected));
end
same = actual == expected | (isnan(actual) & isnan(expected));
if isfloat(expected) && ~strcmp(name, 'z')
    same &= actual ~= 0 | 1 ./ actual == 1 ./ expected;
end
k = find(~same, 1);
if ~isempty(k)
    error('%s is %s, expected %s, where [x, y, i, e] is %s', name, in_full(actual(k)), in_full(expected(k)), ...
          mat2str([inputs{k, :}]));
end
end

function text = in_full(x)
if isinteger(x), text = strtrim(disp(x)); else, text = mat2str(x, 17); end
end

% Replaces parts by leaves, or by parts of themselves, for as long as the derivation `still` shows its fault.
function derivation = shrunk(grammar, derivation, still)
number = 1;
while number <= nnz(derivation == 1)
    starts = find(derivation == 1);
    depth = cumsum((derivation == 1) - (derivation == 2));
    end_of = @(start) start - 1 + find(depth(start:end) < depth(start), 1);
    [first, last] = deal(starts(number), end_of(starts(number)));
    kind = derivation(first + 1);
    inner = starts(starts > first & starts < last & derivation(starts + 1) == kind);
    smaller = arrayfun(@(start) derivation(start:end_of(start)), inner, 'UniformOutput', false);
    if any(derivation(first + 1:last) == 1) || isupper(kind)
        smaller = [cellfun(@(leaf) ["\1", kind, leaf, "\2"], grammar.leaves.(kind)(1:min(end, 3)), 'UniformOutput', false), smaller];
    end
    number++;
    for part = smaller(cellfun(@numel, smaller) <= last - first)
        candidate = [derivation(1:first - 1), part{1}, derivation(last + 1:end)];
        if still(candidate)
            derivation = candidate;
            number--;
            break
        end
    end
end
end
