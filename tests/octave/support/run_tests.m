% run_tests(NAME...)
%
% Runs the test blocks of NAME.tst, and exits. A host fallback is an error unless a test allows it.
% The names after --full are left to a full run.
function run_tests(varargin)
  folder = fileparts(fileparts(mfilename('fullpath')));
  addpath(fullfile(folder, 'fixtures'));
  failed = false;
  for name = varargin
    if strcmp(name{1}, '--full')
      if full_run(), continue, else, break, end
    end
    rand('state', 0);
    randn('state', 0);
    warning('error', 'weft:host-fallback');
    [passed, total] = test(fullfile(folder, [name{1} '.tst']), 'quiet', stdout);
    printf('%s: %d of %d passed\n', name{1}, passed, total);
    failed |= passed < total || total == 0;
  end
  exit(double(failed));
end
