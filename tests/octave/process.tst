% The package's place in a whole Octave process: loading, clearing, signals and exit.

%!shared package, load_package
%! package = fileparts(which('gather'));
%! load_package = sprintf('addpath(''%s'');', package);

%!test  % loading starts no device
%! output = run_octave(load_package, 'zeros(2); arrayfun(@sin, 1:2); weft.stats();', ...
%!                     'started = @() any(strfind(fileread("/proc/self/maps"), "libweft-"));', ...
%!                     'before = started(); gpuArray(1); disp([before, started()])');
%! assert(strtrim(output), '0  1');

%!test  % a device that is missing is an error when it is first needed
%! output = run_octave('setenv("WEFT_DEVICE", "abacus");', load_package, 'disp(canUseGPU())', ...
%!                     'try, gpuArray(1); catch problem, disp(problem.identifier), end');
%! assert(output, "0\nweft:device-unavailable\n");

%!test  % clearing, and leaving with arrays, handles and pending work alive
%! output = run_octave(load_package, 'g = gpuArray(1:3); clear all; clear functions; clear classes;', ...
%!                     'global kept; kept = randi(1, 1, 3, "gpuArray") + ones(1, 3, "gpuArray");', ...
%!                     'f = @(k) kept(k); disp(sum(arrayfun(f, gpuArray(1:3)))); pending = exp(kept);');
%! assert(output, "6\n");

%!test  % a forked child computes too
%! output = run_octave(load_package, 'g = gpuArray(1:1e6); gather(sum(sqrt(g))); child = fork();', ...
%!                     'if child == 0, printf("%d\n", gather(sum(2 * g))); else, waitpid(child); disp(gather(max(g))); end');
%! assert(str2num(output), [1000001e6; 1e6]);

%!function line = next_line(stream, seconds)
%!  start = tic();
%!  line = '';
%!  while ~any(line == "\n")  % the pipe does not block, so a line may come in pieces
%!    assert(toc(start) < seconds, 'no answer within %d seconds', seconds);
%!    if ischar(piece = fgets(stream))
%!      line = [line, piece];
%!    else
%!      fclear(stream);
%!      pause(0.01);
%!    end
%!  end
%!endfunction

%!function [input, output, pid, cleanup] = start_endless_kernel(package, endless = 'spin')
%!  % popen2 leaves signals blocked in the child.
%!  words = [{'env', '--default-signal'}, octave_command(), {'--interactive', '--no-line-editing', '--path', package}];
%!  [input, output, pid] = popen2(words{1}, words(2:end));
%!  cleanup = onCleanup(@() stop(pid, input, output));
%!  % The first call ends, and compiles the kernel.
%!  fputs(input, ["PS1(''); sigterm_dumps_octave_core(false); g = gpuArray([0.5 1.5 2.5]);\n", ...
%!                "function x = spin(x), while x > 0, x = sqrt(x) + 1; end, end\n", ...
%!                "function n = fib(n), if n > 1, n = fib(n - 1) + fib(n - 2); end, end\n", ...
%!                "function x = trace_for_ever(x), x += fib(100); end\n", ...
%!                "arrayfun(@spin, gpuArray([-0.5 -1.5 -2.5])); disp('started'); fflush(stdout); g = arrayfun(@", endless, ", g);\n"]);
%!  fflush(input);
%!  while isempty(strfind(next_line(output, 60), 'started')), end
%!  pause(0.5);
%!endfunction

%!function stop(pid, input, output)
%!  fclose(input);
%!  fclose(output);
%!  if waitpid(pid, WNOHANG()) == 0
%!    kill(pid, SIG().KILL);
%!    waitpid(pid);
%!  end
%!endfunction

%!test  % Ctrl-C stops an endless kernel or trace, and Octave carries on with its arrays
%! for endless = {'spin', 'trace_for_ever'}
%!   [input, output, pid, cleanup] = start_endless_kernel(package, endless{1});
%!   kill(pid, SIG().INT);
%!   fputs(input, "printf('intact %g %g\\n', gather(g(3)), sum(arrayfun(@(x) 2 * x, g))); fflush(stdout);\n");
%!   fflush(input);
%!   while isempty(line = strtrim(next_line(output, 10))), end
%!   clear cleanup
%!   assert(line, 'intact 2.5 9');
%! end

%!test  % so does a request to terminate
%! [~, ~, pid, cleanup] = start_endless_kernel(package);
%! kill(pid, SIG().TERM);
%! start = tic();
%! while waitpid(pid, WNOHANG()) == 0
%!   assert(toc(start) < 10);
%!   pause(0.01);
%! end
