% The line that gives another Octave the package.
function line = load_package()
  line = sprintf('addpath(''%s'');', fileparts(which('gather')));
end
