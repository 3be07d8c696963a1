% A file name that a shell would change, or fail on, unless it came as text.
function name = awkward_name()
  name = 'it''s a "name", $HOME $(echo x) `echo y`; \z *';
end
