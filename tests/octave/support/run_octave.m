% Runs lines of code in another Octave, without the package, and returns all that it prints. It must succeed.
function output = run_octave(varargin)
  [folder, cleanup] = temporary_folder();
  script = fullfile(folder, 'script.m');
  write_text(script, varargin{:});
  [status, output] = system([sprintf('"%s" ', octave_command(){:}, script), '2>&1']);
  assert(status == 0, 'Octave ended with status %d:\n%s', status, output);
end
