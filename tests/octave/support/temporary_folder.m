% A new folder, which is removed when CLEANUP is cleared.
function [folder, cleanup] = temporary_folder()
  folder = tempname();
  mkdir(folder);
  cleanup = onCleanup(@() remove(folder));
end

function remove(folder)
  confirm_recursive_rmdir(false, 'local');
  rmdir(folder, 's');
end
