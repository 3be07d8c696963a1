% Long arrays and long runs, which a simulator would take hours over.

%!test  % adding singles one at a time would stop at 2^24
%! n = 1e8;
%! assert_on_device(sum(ones(n, 1, 'single', 'gpuArray')), single(n));
%! assert_on_device(sum(ones(2, n, 'single', 'gpuArray'), 2), single([n; n]));

% It takes under 5 GiB, but a driver may allow one buffer only a quarter of its memory.
%!testif ; full_run() && gpuDevice().AvailableMemory > 10 * 2 ^ 30
%! n = 2 ^ 31 + 1;
%! a = uint8(gpuArray.colon(1, n) >= n - 1);
%! wait(gpuDevice());
%! [~, at] = max(a);
%! assert_on_device([nnz(a), at, find(a)], [2, n - 1, n - 1, n]);
%! if strcmp(gpuDevice().ID, 'cpu'), assert(gather(a)(n - 2:n), uint8([0 1 1])); end

% How many mebibytes another Octave gains over the later STEPS of a loop over k, after a fifth as many.
%!function growth = growth_over(steps, setup, step)
%!  output = run_octave(load_package(), setup, ...
%!                      'resident = @() sscanf(strsplit(fileread("/proc/self/status"), "VmRSS:"){2}, "%d", 1) / 1024;', ...
%!                      sprintf('for k = 1:%d, %s end', steps / 5, step), 'wait(gpuDevice()); before = resident();', ...
%!                      sprintf('for k = k + (1:%d), %s end', steps, step), 'wait(gpuDevice()); disp(resident() - before)');
%!  growth = str2double(output);
%!  printf('%d steps added %g MiB\n', steps, growth);
%!endfunction

%!test  % arrays that are dropped, which would come to 800 MiB
%! assert(growth_over(50, 'x = gpuArray(zeros(2 ^ 21, 1));', 'x = x + 0.5; wait(gpuDevice());') < 200);

%!testif ; full_run()  % a million small operations, with new handles and errors; fewer where launches are slow
%! step = ['x = arrayfun(@(y) y + x(1 + mod(k, 8)) * 0, x + 1); x(1 + mod(k, 8)) += 1;', ...
%!         'gather(sum(gpuArray.colon(1, 1 + mod(k, 500)))); try, x(9); end;'];
%! assert(growth_over(merge(strcmp(gpuDevice().ID, 'cpu'), 125000, 10000), 'x = gpuArray(1:8);', step) < 4);

%!testif ; full_run()  % transforms of ever-changing lengths
%! assert(growth_over(merge(strcmp(gpuDevice().ID, 'cpu'), 2000, 200), '', 'gather(fft(gpuArray(ones(20000 + k, 1))));') < 100);
