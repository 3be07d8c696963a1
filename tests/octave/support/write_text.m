% Replaces FILE with the given lines.
function write_text(file, varargin)
  stream = fopen(file, 'w');
  fprintf(stream, '%s\n', varargin{:});
  fclose(stream);
end
