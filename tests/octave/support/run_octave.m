% Runs lines of code in another Octave, without the package, and returns all that it prints. It must succeed.
function output = run_octave(varargin)
  output = run_octaves(1, {}, varargin{:}){1};
end
