function differential(pattern = '', trials = [], packages = {})
% Compares the builtins with plain Octave on seeded random arguments: on whole gpuArrays, and inside arrayfun
% with sizes that are fixed or differ by element. Another class, size or value is a failure. So is an error, and
% so is a refusal or a host fallback that the manual does not list. For the standard draws, which every run without
% WEFT_SEED starts with, the refusals must be exactly those of differential_refusals.txt.
%
% PATTERN is a regular expression that picks expressions of differential_cases.m, and each gets TRIALS trials.
% By default that is one, and on a device that compiles slowly only a sample gets it; with WEFT_TEST_FULL=1 it is
% twenty. PACKAGES are loaded once Octave has given its answers, which they must not change. WEFT_SEED changes the
% draws.
cases = differential_cases();
numbers = find(~cellfun(@isempty, regexp({cases.text}, ['^.*' char(pattern)], 'once')));
seed = max(0, str2double(getenv('WEFT_SEED')));
if isempty(trials)
    trials = merge(full_run(), 20, 1);
    if trials == 1 && isempty(pattern) && ~any(strcmp(getenv('WEFT_DEVICE'), {'cpu', 'reference'}))
        numbers = find(ismember({cases.text}, {cases(1 + mod(seed, 12):12:end).text}));
    end
end
warning('off', 'all');
drawn = arrayfun(@(number) draw_trials(cases(number), seed, trials), numbers, 'UniformOutput', false);
cellfun(@(name) pkg('load', name), packages);
warning('error', 'weft:host-fallback');

totals = struct('agreed', 0, 'refused', 0, 'failed', 0);
refusals = {};
for k = 1:numel(numbers)
    [totals, own] = run_case(cases(numbers(k)), drawn{k}, totals);
    refusals = [refusals, own];
end
if seed == 0
    totals.failed += compare_refusals(refusals, setdiff({cases.text}, {cases(numbers).text}));
end
printf('%d agreed, %d refused as the manual says, %d failed\n', struct2cell(totals){:});
if totals.failed > 0 || totals.agreed == 0
    error('differential: results differ from plain Octave''s');
end
end

% Trials for which Octave has an answer, each with a role. The standard draws are the 'first' and two that are
% 'spare', in case that is refused; the rest are 'extra'. The draws depend on the case alone, and not on its position.
function trials = draw_trials(test, seed, count)
digest = hash('md5', [test.text, test.kinds{:}, sprintf('%d ', test.shapes{:})]);
rand('state', [seed; hex2dec(digest(1:8))]);
randn('state', [seed; hex2dec(digest(1:8))]);
trials = draw_some(test, 1, 'first');
trials = [trials, draw_spares(test, 2)];
trials = [trials, draw_some(test, count - 1, 'extra')];
end

function trials = draw_some(test, count, role)
trials = {};
for attempt = 1:30 * count
    trial = differential_trial(test);
    if ~isempty(trial), trials{end+1} = setfield(trial, 'role', role); end
    if numel(trials) == count, break; end
end
end

% Whole arrays are refused least, unless they are empty or would turn complex.
function trials = draw_spares(test, count)
trials = {};
for attempt = 1:100
    trial = differential_trial(test, 'whole');
    if isempty(trial), continue; end
    turns_complex = iscomplex(trial.expected{1}) && all(cellfun(@isreal, trial.data));
    if attempt > 20 || ~(turns_complex || any(cellfun(@isempty, trial.data)))
        trials{end+1} = setfield(trial, 'role', 'spare');
    end
    if numel(trials) == count, break; end
end
end

% Also returns a line for each refusal of a standard draw.
function [totals, refusals] = run_case(test, trials, totals)
ran = false;
refusals = {};
for k = 1:numel(trials)
    trial = trials{k};
    if ran && strcmp(trial.role, 'spare'), continue; end
    try
        run_trial(test, trial);
        outcome = 'agreed';
    catch problem
        reason = refusal_reason(problem, trial);
        outcome = merge(isempty(reason), 'failed', 'refused');
        if isempty(reason)
            printf('FAIL %s, %s: %s\n', test.text, trial.description, problem.message);
            fflush(stdout);
        elseif ~strcmp(trial.role, 'extra')
            refusals{end+1} = sprintf('%s  ## %s: %s', test.text, trial.description, reason);
        end
    end
    totals.(outcome) += 1;
    ran = ran || ~strcmp(outcome, 'refused');
end
if ~ran
    printf('FAIL %s: it never ran\n', test.text);
    totals.failed += 1;
end
end

% Reports and counts the differences from the list, but for the expressions that this run has `skipped`.
function count = compare_refusals(refusals, skipped)
listed = strsplit(fileread(fullfile(fileparts(mfilename('fullpath')), 'differential_refusals.txt')), "\n");
listed = listed(~cellfun(@isempty, regexp(listed, '^[^%]', 'once')));
listed = listed(~ismember(regexprep(listed, '  ## .*', ''), skipped));
[added, gone] = deal(setdiff(refusals, listed), setdiff(listed, refusals));
cellfun(@(line) printf('FAIL a refusal that differential_refusals.txt lacks: %s\n', line), added);
cellfun(@(line) printf('FAIL a listed refusal that no longer happens: %s\n', line), gone);
count = numel(added) + numel(gone);
end

% The manual's words for a refusal, or '' if the error is none that the manual allows.
function reason = refusal_reason(problem, trial)
reason = '';
% No case has such data, but narrowing would make it seem to.
spurious = any(regexp(problem.message, 'repeated points|singular'));
if strcmp(problem.identifier, 'weft:unsupported') && ~spurious
    reason = listed_phrase(problem.message);
elseif strcmp(problem.identifier, 'weft:needs-complex') && strcmp(trial.way, 'whole') && iscomplex(trial.expected{1})
    reason = 'a whole real gpuArray never turns complex';
end
end

function run_trial(test, trial)
if ~strcmp(trial.way, 'whole')
    in_kernel(test, trial);
    return;
end
args = trial.data;
args(trial.on_device) = cellfun(@gpuArray, args(trial.on_device), 'UniformOutput', false);
try
    actual = gather(test.f(args{:}));
catch problem
    % The same call in a kernel says which form has no device code.
    if strcmp(problem.identifier, 'weft:host-fallback')
        f = test.f;
        [a, b, c] = args{:};
        arrayfun(@(k) numel(f(a, b, c)), gpuArray(1));
    end
    rethrow(problem);
end
differential_compare(test, actual, size(actual), trial.expected{1}, trial.data);
end

% One kernel computes the function of each page of the arguments, with an element for each number that is checked.
function in_kernel(test, trial)
data = trial.data;
data(trial.on_device) = cellfun(@gpuArray, data(trial.on_device), 'UniformOutput', false);
longest = max([1, cellfun(@numel, trial.expected)]);
checked = merge(max(cellfun(@numel, data)) > 250, 3, 60);
positions = unique(round(linspace(1, longest, checked)));
[K, P] = ndgrid(positions, 1:numel(trial.expected));
[f, read] = deal(test.f, trial.readers);
[values, sizes{1:4}] = arrayfun(@(k, p) probe(f, read, data, k, p), gpuArray(K), gpuArray(P));
[values, sizes{:}] = gather(values, sizes{:});
for p = 1:columns(P)
    within = positions <= numel(trial.expected{p});
    differential_compare(test, values(within, p), cellfun(@(s) s(1, p), sizes), trial.expected{p}, trial.data, ...
                         positions(within));
end
end

function [value, s1, s2, s3, s4] = probe(f, read, data, k, p)
y = f(read{1}(data{1}, p), read{2}(data{2}, p), read{3}(data{3}, p));
value = zeros(1, 1, 'like', y);
if k <= numel(y)
    value = y(k);
end
[s1, s2, s3, s4] = size(y);
end

% The phrase of a message that the manual's table lists for the function that it starts with, or ''.
function phrase = listed_phrase(message)
persistent table;
if isempty(table)
    root = fileparts(fileparts(fileparts(fileparts(mfilename('fullpath')))));
    section = regexp(fileread(fullfile(root, 'docs', 'octave.md')), '\n### Forms that the device lacks\n.*?\n#', ...
                     'match', 'once');
    table = vertcat(regexp(section, '\n\| ([^|]*) \| ([^|]*) \|', 'tokens'){:});
end
name = regexp(message, '^\w+', 'match', 'once');
applies = strcmp(table(:, 1), 'Any function') | ~cellfun(@isempty, strfind(table(:, 1), ['`' name '`']));
phrases = strsplit(strjoin(table(applies, 2)', '; '), '; ');
phrase = [phrases(cellfun(@(phrase) any(strfind(message, phrase)), phrases)), {''}]{1};
end
