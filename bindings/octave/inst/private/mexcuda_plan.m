% What mexcuda must do, in the empty folder WORK: its commands, each a list of words; the results to move out
% of that folder; notes on the stand-ins that it has put there; and what the flags mean for precision.
function plan = mexcuda_plan(options, work)
  plan = struct('work', work, 'commands', {{}}, 'notes', {{}}, 'precision', {{}});
  plan.results = struct('made', {}, 'path', {});
  files = [options.files{:}];
  sources = files(~strcmp({files.kind}, 'built'));
  check_goal(options, files, sources);
  package = fileparts(fileparts(mfilename('fullpath')));
  headers = __octave_config_info__('octincludedir');
  options.includes = [options.includes, {[package, '/include'], headers, fileparts(headers)}];
  options.macros = [{'-DMATLAB_MEX_FILE'}, repmat({'-DMX_HAS_INTERLEAVED_COMPLEX=1'}, 1, options.interleaved), ...
                    options.macros];
  toolkit = '';
  if has_cuda(options, files)
    toolkit = find_toolkit();
  end

  objects = {};
  for k = 1:numel(files)
    [~, name, extension] = fileparts(files(k).path);
    if strcmp(files(k).kind, 'built')
      if ~strcmp(extension, '.so')
        [plan, objects{end + 1}] = plain_name(plan, files(k).path, extension);
      end
      continue
    end
    suffix = merge(strcmp(options.goal, 'ptx'), '.ptx', '.o');
    made = sprintf('%s/%d%s', work, k, suffix);
    if strcmp(files(k).kind, 'cuda')
      [plan, words] = cuda_command(plan, options, toolkit, files(k).path);
    else
      words = host_command(options, toolkit, files(k));
    end
    plan.commands{end + 1} = [words, {'-o', made}];
    plan.precision = unique([plan.precision, mexcuda_precision(files(k).kind, words)], 'stable');
    objects{end + 1} = made;
    if ~strcmp(options.goal, 'mex')
      plan.results(end + 1) = struct('made', made, 'path', destination(options, name, suffix));
    end
  end
  if numel(unique({plan.results.path})) < numel(plan.results)
    error('weft:invalid-argument', 'mexcuda: two sources would have one result; build them one at a time');
  end
  if strcmp(options.goal, 'mex')
    plan = add_link(plan, options, toolkit, files, objects);
  end
end

function check_goal(options, files, sources)
  if strcmp(options.goal, 'ptx') && ~all(strcmp({files.kind}, 'cuda'))
    error('weft:invalid-argument', 'mexcuda: -ptx takes only .cu files');
  elseif strcmp(options.goal, 'object') && numel(sources) < numel(files)
    error('weft:invalid-argument', 'mexcuda: -c takes only source files');
  end
end

function path = destination(options, name, suffix)
  if ~isempty(options.output)
    name = options.output;
    if endsWith(name, suffix)
      name = name(1:end - numel(suffix));
    end
  end
  path = [name, suffix];
  if path(1) ~= '/'
    path = [options.outdir, '/', path];
  end
end

% Whether the code will expect device pointers.
function found = has_cuda(options, files)
  of_toolkit = @(name) ~isempty(regexp(name, '^(cu(da|blas|fft|solver|sparse|rand|dnn|tensor)|npp)', 'once'));
  found = any(strcmp({files.kind}, 'cuda')) || any(cellfun(of_toolkit, options.libraries));
  built = {files(strcmp({files.kind}, 'built')).path};
  for folder = options.folders
    for name = options.libraries
      built = [built, prefixed([folder{1}, '/lib', name{1}], {'.so', '.a'})];
    end
  end
  % nvcc keeps kernels in a section of this name.
  for path = built
    found = found || (isfile(path{1}) && ~isempty(strfind(fileread(path{1}), 'nv_fatbin')));
  end
end

function toolkit = find_toolkit()
  nvcc = [getenv('CUDA_HOME'), '/bin/nvcc'];
  if isempty(getenv('CUDA_HOME'))
    nvcc = file_in_path([getenv('PATH'), ':/usr/local/cuda/bin'], 'nvcc');
  end
  if isempty(nvcc) || ~isfile(nvcc)
    error('weft:mex', ['mexcuda: CUDA code needs nvcc, which was not found; install the CUDA toolkit, ', ...
                       'and set CUDA_HOME to its folder']);
  end
  toolkit = fileparts(fileparts(canonicalize_file_name(nvcc)));
end

function program = mkoctfile_program()
  program = [__octave_config_info__('bindir'), '/mkoctfile'];
  if ~isfile(program)
    error('weft:mex', 'mexcuda: %s is missing; install Octave''s development files (octave-dev)', program);
  end
end

function words = host_command(options, toolkit, file)
  variable = merge(strcmp(file.kind, 'c'), 'C', 'CXX');
  compiler = getenv(merge(strcmp(file.kind, 'c'), 'CC', 'CXX'));
  if isempty(compiler)
    compiler = __octave_config_info__('build_environment').(merge(strcmp(file.kind, 'c'), 'CC', 'CXX'));
  end
  includes = [options.includes, repmat({[toolkit, '/include']}, 1, ~isempty(toolkit))];
  words = [strsplit(strtrim(compiler)), {'-c', '-fPIC', '-fexceptions', '-ffp-contract=off'}, ...
           {merge(options.debug_host, '-g', '-O2')}, prefixed('-I', includes), options.macros, ...
           options.([variable, 'FLAGS']), {file.path}];
end

function [plan, words] = cuda_command(plan, options, toolkit, source)
  % nvcc warns if it is told twice.
  chosen = [options.NVCC_FLAGS, {getenv('NVCC_PREPEND_FLAGS'), getenv('NVCC_APPEND_FLAGS')}];
  strict = isempty(regexp(strjoin(chosen), '(^|\s)--?(fmad|use_fast_math)', 'once'));
  words = [{[toolkit, '/bin/nvcc'], merge(strcmp(options.goal, 'ptx'), '-ptx', '-c')}, ...
           {'-Xcompiler=-fPIC,-ffp-contract=off', merge(options.debug_host, '-g', '-O2')}, ...
           {'--fmad=false', '-rdc=true', '-G'}([strict, options.dynamic, options.debug_device])];

  includes = options.includes;
  if ~is_plain(source) || ~is_plain(canonicalize_file_name(source))
    % A link is not enough, because nvcc follows it. Nor can every name be written in an #include.
    if any(ismember(source, "\"\\\r\n"))
      includes = [{fileparts(source)}, includes];
      [plan, source] = plain_name(plan, source, '.cuh');
    end
    [plan, source] = stand_in(plan, '.cu', ['#include "', source, '"']);
  end
  for folder = includes
    [plan, name] = plain_name(plan, folder{1}, '');
    words{end + 1} = ['-I', name];
  end
  if all(cellfun(@(macro) is_plain(macro, '='), options.macros))
    words = [words, options.macros];
  else
    lines = cellfun(@directive, options.macros, 'UniformOutput', false);
    [plan, header] = stand_in(plan, '.h', strjoin(lines, "\n"));
    words = [words, {'-include', header}];
  end
  words = [words, options.NVCC_FLAGS, {source}];
end

function line = directive(macro)
  [name, value] = strtok(macro(3:end), '=');
  if macro(2) == 'U'
    line = ['#undef ', name];
  else
    line = ['#define ', name, ' ', merge(isempty(value), '1', value(2:end))];
  end
end

% mkoctfile links, since it knows what its Octave requires of a MEX file.
function plan = add_link(plan, options, toolkit, files, objects)
  folders = options.folders;
  libraries = options.libraries;
  for file = files(endsWith({files.path}, '.so'))
    [folders{end + 1}, name] = fileparts(file.path);
    libraries{end + 1} = [':', name, '.so'];
  end
  flags = options.LDFLAGS;
  if ~isempty(toolkit)
    if options.dynamic
      linked = [plan.work, '/device.o'];
      plan.commands{end + 1} = [{[toolkit, '/bin/nvcc'], '-dlink', '-Xcompiler=-fPIC'}, options.NVCC_FLAGS, ...
                                objects, {'-lcudadevrt', '-o', linked}];
      objects{end + 1} = linked;
      libraries{end + 1} = 'cudadevrt';
    end
    folders{end + 1} = [toolkit, '/lib64'];
    libraries = [libraries, {'cudart_static', 'dl', 'rt', 'pthread'}];
    flags{end + 1} = '-Wl,--defsym=weft_mex_has_cuda=mexFunction';
  end

  wanted = [prefixed('-L', folders), prefixed('-rpath=', folders), prefixed('-l', libraries)];
  if all(cellfun(@(word) is_plain(word, '=:'), wanted))
    wanted = regexprep(wanted, '^-rpath', '-Wl,-rpath');
  else
    % The linker reads these from a file. Named as a library, it keeps its place after the objects.
    escaped = cellfun(@(word) [repmat('\', size(word)); word](:)', wanted, 'UniformOutput', false);
    plain = cellfun(@(word) is_plain(word, '=:'), wanted);
    escaped(plain) = wanted(plain);
    [plan, list] = stand_in(plan, '.txt', strjoin(escaped, "\n"));
    wanted = {['-Wl,@', list]};
  end
  made = [plan.work, '/result.mex'];
  plan.commands{end + 1} = [{mkoctfile_program(), '--mex'}, {'-v', '-R2018a'}([options.verbose, options.interleaved]), ...
                            {'-o', made}, objects, wanted, flags];
  [~, name] = fileparts(files(1).path);
  plan.results = struct('made', made, 'path', destination(options, name, '.mex'));
end

function words = prefixed(prefix, words)
  words = cellfun(@(word) [prefix, word], words, 'UniformOutput', false);
end

function name = new_name(plan, extension)
  name = sprintf('%s/stand-in-%d%s', plan.work, numel(plan.notes) + 1, extension);
end

% The path itself if it is plain, or else a link to it.
function [plan, name] = plain_name(plan, path, extension)
  name = path;
  if ~is_plain(path)
    name = new_name(plan, extension);
    [status, reason] = symlink(path, name);
    if status ~= 0
      error('weft:mex', 'mexcuda: cannot make the link %s: %s', name, reason);
    end
    plan.notes{end + 1} = sprintf('%s is a link to %s', name, path);
  end
end

function [plan, name] = stand_in(plan, extension, text)
  name = new_name(plan, extension);
  write_bytes(name, [text, "\n"]);
  plan.notes{end + 1} = sprintf('%s holds:\n%s', name, text);
end
