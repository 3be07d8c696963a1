% A new folder for MEX files, on the path until CLEANUP is cleared, and the project's own folder.
function [folder, cleanup, root] = mex_folder()
  [folder, removal] = temporary_folder();
  addpath(folder);
  cleanup = onCleanup(@() leave(folder, removal));
  root = fileparts(fileparts(fileparts(fileparts(mfilename('fullpath')))));
end

function leave(folder, ~)
  rmpath(folder);
end
