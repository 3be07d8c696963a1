% An OpenCL driver, with its own LLVM, threads and signal handlers, in an Octave process.

%!test  % it shares the process with the cpu's LLVM, whichever compiles first, and arrays of both outlive the script
%! orders = {'"cpu", "opencl"', '"opencl", "cpu"'};
%! for order = orders(1:1 + full_run())
%!   output = run_octaves(1, {'WEFT_CACHE_DIR=/dev/null'}, load_package(), 'global kept; kept = {};', ...
%!                        ['for id = {', order{1}, ', "cpu"}'], ...
%!                        '  gpuDevice(id{1}); x = gpuArray([4 9]); kept{end + 1} = exp(x);', ...
%!                        '  if numel(kept) < 3, y = sqrt(x) / 3; else, y = x ./ sqrt(x) / 3; end', ...
%!                        '  printf("%d", isequal(gather(y), [2 3] / 3));', ...
%!                        'end');
%!   assert(output, {'111'});
%! end

%!test  % a forked child is refused at once, and the parent goes on
%! output = run_octave(load_package(), 'g = gpuArray([4 9]); gather(sqrt(g)); child = fork();', ...
%!                     'if child == 0, try, gather(sqrt(g)); catch problem, disp(problem.identifier), end', ...
%!                     'else, [~, status] = waitpid(child); disp([status, gather(sqrt(g))]); end');
%! assert(output, "weft:device-unavailable\n   0   2   3\n");

%!test  % Ctrl-C still reaches Octave, and stops a long launch between its slices
%! setup = ["function x = slow(x), for k = 1:x * 1e4, x = sqrt(x) + 1; end, end\n", ...
%!          "g = gpuArray(20.5 * ones(1, 4e6)); arrayfun(@slow, gpuArray(-gather(g)));"];
%! [printed, status] = interrupted(SIG().INT, setup, 'g = arrayfun(@slow, g);', 'printf("intact %g", gather(g)(end));');
%! assert({printed, status}, {'intact 20.5', 0});

%!test  % an array that was saved from the cpu loads here
%! [folder, cleanup] = temporary_folder();
%! file = fullfile(folder, 'saved');
%! run_octaves(1, {'WEFT_DEVICE=cpu'}, load_package(), sprintf('g = gpuArray([2 3]) .^ 2; save -binary %s g', file));
%! assert_on_device(sqrt(load(file).g), [2 3]);

%!test  % PoCL cannot work without a cache of its own, and the error says so
%! output = run_octaves(1, {'POCL_CACHE_DIR=/dev/null/cache', 'OCL_ICD_VENDORS=pocl.icd'}, load_package(), ...
%!                      'try, gpuArray(1); catch problem, disp(problem.message), end');
%! assert(regexp(output{1}, 'finds a device.*POCL_CACHE_DIR') > 0);
