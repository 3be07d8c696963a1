% The words that start another Octave, without the package.
function words = octave_command()
  words = {fullfile(OCTAVE_EXEC_HOME(), 'bin', 'octave-cli'), '--quiet', '--norc', '--no-history'};
end
