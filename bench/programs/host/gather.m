function x = gather(x)
% Plain Octave has none, and the checksum calls it.
end
