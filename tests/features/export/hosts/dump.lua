-- Prints each value of the given files as `engines.parse_dump` reads it.

local function hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

local function tagged(value)
  if type(value) == "string" then return "text:" .. hex(value) end
  if type(value) == "boolean" then return "switch:" .. tostring(value) end
  if math.type(value) == "integer" then return "whole:" .. value end
  if math.type(value) == "float" then return "real:" .. hex(string.pack("<d", value)) end
  local items = { "list" }
  for _, item in ipairs(value) do table.insert(items, tagged(item)) end
  return table.concat(items, " ")
end

local function show(number, prefix, values)
  for key, value in pairs(values) do
    if type(value) == "table" and #value == 0 then
      show(number, key .. ".", value)
    else
      print(number, prefix .. key, tagged(value))
    end
  end
end

for number, path in ipairs(arg) do show(number - 1, "", dofile(path)) end
