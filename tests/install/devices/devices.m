% devices.m TARBALL FOLDER: installs the package there, and lists its devices.
[tarball, folder] = argv(){:};
pkg('prefix', folder, folder);
pkg('local_list', fullfile(folder, 'list'));
pkg('install', '-local', tarball);
pkg load weft
for k = 1:gpuDeviceCount()
  device = gpuDevice(k);
  printf('%s %s\n', device.ID, device.Name);
end
