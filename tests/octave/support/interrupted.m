% [PRINTED, STATUS] = interrupted(SIGNAL, SETUP, WORK, AFTERWARDS)
%
% Types SETUP and WORK into an interactive Octave, sends SIGNAL once WORK is under way, then types AFTERWARDS and
% leaves. Returns what AFTERWARDS printed, and the wait status.
%
% Times are the child's processor time, which a busy machine does not stretch.
function [printed, status] = interrupted(signal, setup, work, afterwards)
  % popen2 leaves signals blocked in the child.
  words = [{'env', '--default-signal'}, octave_command(), {'--interactive', '--no-line-editing'}];
  [input, output, pid] = popen2(words{1}, words(2:end));
  cleanup = onCleanup(@() stop(pid, input, output));
  fprintf(input, '%s\n', 'PS1(""); PS2(""); sigterm_dumps_octave_core(false);', load_package(), setup, ...
          ['disp("started"); fflush(stdout); ', work]);
  fflush(input);
  printed = '';
  start = tic();
  while isempty(strfind(printed, "started\n"))
    printed = [printed, poll(output, start)];
  end
  begun = processor_seconds(pid);
  while processor_seconds(pid) < begun + 0.3, poll(output, start); end

  if ~isempty(afterwards)
    fprintf(input, '%s\n', afterwards, 'exit');
    fflush(input);
  end
  kill(pid, signal);
  signalled = processor_seconds(pid);
  printed = '';
  do
    assert(processor_seconds(pid) < signalled + 5 * nproc(), 'the signal did not stop the work');
    [ended, status] = waitpid(pid, WNOHANG());
    printed = [printed, poll(output, start)];
  until ended ~= 0
  printed = strtrim(printed);
end

% What has arrived, after a short pause. The pipe does not block.
function text = poll(stream, start)
  assert(toc(start) < 600, 'the other Octave hangs');
  pause(0.01);
  text = fread(stream, [1, Inf], '*char');
  fclear(stream);
end

function seconds = processor_seconds(pid)
  fields = strsplit(fileread(sprintf('/proc/%d/stat', pid)));
  seconds = sum(str2double(fields(14:15))) / 100;
end

function stop(pid, input, output)
  fclose(input);
  fclose(output);
  if waitpid(pid, WNOHANG()) == 0
    kill(pid, SIG().KILL);
    waitpid(pid);
  end
end
