% mexcuda [OPTIONS] FILES...
%
% Build a MEX file that can work on gpuArrays through "gpu/mxGPUArray.h". FILES
% are CUDA (.cu), C and C++ sources, objects and libraries, and the first names
% the result.
%
% A MEX file with CUDA code, or with a CUDA library such as -lcublas, needs a CUDA
% device and gets device pointers. Any other needs no toolkit, and gets host
% pointers.
%
%   -v               Print the commands, and what they mean for precision
%   -IDIR            Look for headers in DIR
%   -LDIR, -lNAME    Look for libraries in DIR, also at run time; link libNAME
%   -DNAME[=VALUE]   Define a macro; -UNAME removes one
%   -output NAME     Name the result
%   -outdir DIR      Put it in DIR, which is made if need be
%   -c, -ptx         Stop at an object file, or at PTX, for each source
%   -dynamic         Let kernels launch kernels, and call other files' functions
%   -R2018a          Interleave the complex elements of host arrays too
%   -g, -G           Add debugging information to host code, or to kernels
%   NVCC_FLAGS=...   More flags for nvcc; likewise CXXFLAGS=, CFLAGS= and LDFLAGS=
%
% -largeArrayDims, -R2017b and -O are the defaults. So is strict arithmetic:
% NVCC_FLAGS=--fmad=true allows fused multiply-add. nvcc is looked for in
% CUDA_HOME, on the PATH and in /usr/local/cuda.
%
% See also: gpuArray, gpuDevice, mex.
function mexcuda(varargin)
  options = mexcuda_options(varargin);
  % nvcc and mkoctfile pass the names of their files to a shell, so those that they see must be plain.
  work = tempname(merge(is_plain(tempdir()), tempdir(), P_tmpdir()), 'mexcuda-');
  make_folder(work);
  cleanup = onCleanup(@() remove_folder(work));

  plan = mexcuda_plan(options, work);
  if options.verbose
    printf('%s\n', plan.notes{:}, plan.precision{:});
  end
  for command = plan.commands
    run_command(command{1}, work, options.verbose);
  end
  for result = plan.results
    deliver(result.made, result.path);
    if options.verbose
      printf('Wrote %s\n', result.path);
    end
  end
  if strcmp(options.goal, 'mex')
    [~, name] = fileparts(plan.results.path);
    if isvarname(name)
      clear('-functions', name);
    end
    rehash();
  end
end

function run_command(words, work, verbose)
  quoted = cellfun(@shell_word, words, 'UniformOutput', false);
  line = ['TMPDIR=', work, sprintf(' %s', quoted{:})];
  if verbose
    printf('%s\n', line);
  end
  [status, output] = system([line, ' 2>&1 </dev/null']);
  if status ~= 0
    error('weft:mex', 'mexcuda: %s failed:\n%s', words{1}, output);
  end
  printf('%s', output);
end

function word = shell_word(word)
  if isempty(word) || ~is_plain(word, '=,:@')
    word = ['''', strrep(word, '''', '''\'''''), ''''];
  end
end

function make_folder(folder)
  [made, reason] = mkdir(folder);
  if ~made
    error('weft:mex', 'mexcuda: cannot make the folder %s: %s', folder, reason);
  end
end

% It holds only files and links, whose targets must stay.
function remove_folder(folder)
  for name = setdiff(readdir(folder), {'.', '..'})(:)'
    [~] = unlink([folder, '/', name{1}]);
  end
  [~] = rmdir(folder);
end

% movefile would use a shell. Renaming leaves an older file intact for a process that has loaded it.
function deliver(made, path)
  folder = fileparts(path);
  make_folder(folder);
  [~, unique] = fileparts(fileparts(made));
  partial = [folder, '/.', unique];
  write_bytes(partial, fileread(made));
  [status, reason] = rename(partial, path);
  if status ~= 0
    unlink(partial);
    error('weft:mex', 'mexcuda: cannot write %s: %s', path, reason);
  end
end
