% The benchmarks' MATLAB forms on the mock CUDA driver. Their sources stay in WEFT_SOURCE_DIR, for ptxas.

%!test  % every access is coalesced, but in the kernel that joins a long sum's partial results
%! addpath(fullfile(fileparts(which('run_tests')), '..', '..', '..', 'bench', 'matlab'));
%! folder = getenv('WEFT_SOURCE_DIR');
%! [~] = mkdir(folder);
%! cellfun(@unlink, glob(fullfile(folder, '*.c[ul]')));
%! sizes = struct('pairs', 3000, 'nlmeans', 384, 'mandelbrot', 1024, 'lorenz', 32768, ...
%!                'options', 2^20, 'saturate', 2^20, 'sqdist', 2^20);
%! for [n, name] = sizes
%!   steps = weft.explain(feval(['workload_' name], n));
%!   heavy = steps([steps.bytes_read] * 100 >= steps(1).bytes_read);
%!   notes = strjoin([heavy.notes], "\n");
%!   assert(isempty(regexp(notes, '^(gather|scatter|strided|scratch)', 'lineanchors')), '%s: %s', name, notes);
%! end
