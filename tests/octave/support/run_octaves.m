% As run_octave, in COUNT Octaves at once, which start with SETTINGS such as 'NAME=value'. Returns a cell.
function outputs = run_octaves(count, settings, varargin)
  [folder, cleanup] = temporary_folder();
  script = fullfile(folder, 'script.m');
  write_text(script, varargin{:});
  limit = merge(full_run(), '3600', '600');
  command = sprintf('"%s" ', 'timeout', '--signal=KILL', limit, 'env', settings{:}, octave_command(){:}, script);
  logs = arrayfun(@(k) fullfile(folder, num2str(k)), 1:count, 'UniformOutput', false);
  children = cellfun(@(log) system(sprintf('%s >"%s" 2>&1', command, log), false, 'async'), logs);
  [~, statuses] = arrayfun(@waitpid, children);
  outputs = cellfun(@fileread, logs, 'UniformOutput', false);
  assert(all(statuses == 0), 'Octave ended with wait status %s:\n%s', mat2str(statuses), [outputs{:}]);
end
