% What gpuDevice returns. See `help gpuDevice`.
classdef GPUDevice < handle
  properties (SetAccess = private)
    ID
  end

  properties (Dependent, SetAccess = private)
    Name
    Index
    TotalMemory
    AvailableMemory
    DeviceSupported
    DeviceSelected
  end

  methods
    function device = GPUDevice(id)
      device.ID = id;
    end

    function name = get.Name(device)
      name = __weft__('describe_device', device.ID).name;
    end

    function index = get.Index(device)
      index = find(strcmp(__weft__('devices'), device.ID));
    end

    function bytes = get.TotalMemory(device)
      bytes = __weft__('describe_device', device.ID).total_memory;
    end

    function bytes = get.AvailableMemory(device)
      bytes = __weft__('describe_device', device.ID).available_memory;
    end

    function tf = get.DeviceSupported(~)
      tf = true;
    end

    function tf = get.DeviceSelected(device)
      tf = strcmp(device.ID, __weft__('selected_device'));
    end

    function wait(device)
      __weft__('wait', device.ID);
    end

    function reset(device)
      __weft__('release_idle_memory', device.ID);
      gpurng('default');
    end

    function disp(device)
      printf('  GPUDevice with properties:\n\n');
      for name = {'Name', 'ID', 'Index', 'TotalMemory', 'AvailableMemory', 'DeviceSelected'}
        printf('%19s: %s\n', name{1}, num2str(device.(name{1})));
      end
    end
  end
end
