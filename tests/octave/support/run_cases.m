% run_cases(PATTERN, STRIDE)
%
% Runs the cases whose names match PATTERN, or every STRIDE-th of them unless WEFT_TEST_FULL=1, and exits.
%
% A case is a function of `dev` that returns a cell of results. It is called with the identity, which makes
% plain Octave the oracle, and then with gpuArray. It fails if the results differ or if any work fell back to
% the host; a case named fun_* must also launch a kernel.
function run_cases(pattern = '*', stride = 1)
  folder = fullfile(fileparts(fileparts(mfilename('fullpath'))), 'cases');
  addpath(folder);
  [~, names] = cellfun(@fileparts, glob(fullfile(folder, [pattern '.m'])), 'UniformOutput', false);
  if ~full_run()
    names = names(1:stride:end);
  end

  warning('error', 'weft:host-fallback');
  failed = 0;
  for name = names(:)'
    try
      run_case(name{1});
    catch problem
      failed += 1;
      printf('FAIL %s: %s\n', name{1}, problem.message);
    end
    fflush(stdout);
  end
  printf('%d passed, %d failed\n', numel(names) - failed, failed);
  exit(double(failed > 0 || isempty(names)));
end

function run_case(name)
  expected = feval(name, @(x) x);
  before = weft.stats();
  actual = feval(name, @gpuArray);
  assert(holds_gpu_array(actual), 'no result is a gpuArray');
  compare(actual, expected, 'out');
  after = weft.stats();
  assert(after.host_fallbacks == before.host_fallbacks, 'part of the work fell back to the host');
  assert(~strncmp(name, 'fun_', 4) || after.launches > before.launches, 'no kernel was launched');
end

function yes = holds_gpu_array(x)
  yes = isgpuarray(x) || (iscell(x) && any(cellfun(@holds_gpu_array, x(:))));
end

% Integers, logicals, NaN and Inf must match exactly; other values to rounding, relative to the largest.
function compare(actual, expected, where)
  actual = gather(actual);
  assert(strcmp(class(actual), class(expected)), '%s is %s, expected %s', where, class(actual), class(expected));
  assert(size_equal(actual, expected), '%s has size %s, expected %s', where, mat2str(size(actual)), ...
         mat2str(size(expected)));
  if iscell(expected)
    for k = 1:numel(expected)
      compare(actual{k}, expected{k}, sprintf('%s{%d}', where, k));
    end
    return
  end

  actual = full(actual(:));
  expected = full(expected(:));
  same = actual == expected;
  if isfloat(expected)
    tolerance = merge(isa(expected, 'single'), 2e-5, 1e-11) * max([0; abs(expected(isfinite(expected)))]);
    same |= (isnan(actual) & isnan(expected)) | abs(actual - expected) <= tolerance;
  end
  k = find(~same, 1);
  if ~isempty(k)
    error('%s(%d) is %s, expected %s', where, k, num2str(actual(k), 17), num2str(expected(k), 17));
  end
end
