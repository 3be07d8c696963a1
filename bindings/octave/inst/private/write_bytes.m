function write_bytes(path, bytes)
  [file, reason] = fopen(path, 'w');
  if file < 0
    error('weft:mex', 'mexcuda: cannot write %s: %s', path, reason);
  end
  fwrite(file, bytes);
  fclose(file);
  % Octave does not report a failure to flush.
  if stat(path).size ~= numel(bytes)
    unlink(path);
    error('weft:mex', 'mexcuda: cannot write %s: the disk may be full', path);
  end
end
