% One field of weft.stats(), which Octave 7 cannot index directly.
function count = count_of(name)
  count = getfield(weft.stats(), name);
end
