-- Each function takes a batch as one JSON list, and answers with one reply an item.
-- An item begins with its number of keys, which follow keys[at]. `library` is set by the loader.

local APPENDED, CONFLICT, REPEATED, MISTIMED, DAMAGED = 0, 1, 2, 3, 4
local OWN_KEYS, FIXED_FIELDS = 3, 10 -- of an append; after them come its indexes, and their scores
local MAX_AHEAD, MAX_BEHIND = 50, 5000 -- ms between the writer's clock and ours

local function head(log)
  local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
  return last and last[2][2] or ''
end

-- `types` remembers the answers of one call, since many of its streams share an index.
local function is(key, kind, types)
  types[key] = types[key] or redis.call('TYPE', key).ok
  return types[key] == kind or types[key] == 'none'
end

-- Scripts do not roll back, so nothing is written until all is checked.
local function append(item, keys, at, now, hints, types)
  local key_count, id, seq, before, hash, event, signature, request, text, clock = unpack(item)
  local log, requests, followers = keys[at + 1], keys[at + 2], keys[at + 3]
  local indexes = #item - FIXED_FIELDS
  if clock > now + MAX_AHEAD or clock < now - MAX_BEHIND then return MISTIMED end
  if request ~= '' and redis.call('HEXISTS', requests, request) == 1 then return REPEATED end
  if seq == '1' then
    -- The last key lists the streams that were dropped: a late retry must not start one of them again.
    if head(log) ~= '' or redis.call('ZSCORE', keys[at + key_count], id) then return CONFLICT end
  elseif head(log) ~= before then
    return CONFLICT
  end
  local workers, texts = redis.call('SMEMBERS', followers), keys[at + OWN_KEYS + indexes + 1]
  if text ~= '' and not is(texts, 'hash', types) then return DAMAGED end
  for i = 1, indexes do
    if not is(keys[at + OWN_KEYS + i], 'zset', types) then return DAMAGED end
  end

  if signature == '' then
    redis.call('XADD', log, seq .. '-0', 'hash', hash, 'event', event)
  else
    redis.call('XADD', log, seq .. '-0', 'hash', hash, 'event', event, 'signature', signature)
  end
  if text ~= '' then redis.call('HSET', texts, seq, text) end
  if request ~= '' then redis.call('HSET', requests, request, seq) end
  for i = 1, indexes do
    local index, score = keys[at + OWN_KEYS + i], item[FIXED_FIELDS + i]
    if score == cjson.null then redis.call('ZREM', index, id) else redis.call('ZADD', index, score, id) end
  end
  for _, worker in ipairs(workers) do
    hints[worker] = hints[worker] or {}
    table.insert(hints[worker], id)
  end
  return APPENDED
end

-- One stream's damaged keys must not fail the others in its batch. Any other error, such as a slot that is
-- on the move or a command that the user may not run, is the store's, and must not be blamed on a stream.
local function each(keys, batch, run, ...)
  local replies, at = {}, 0
  for i, item in ipairs(cjson.decode(batch)) do
    local ok, reply = pcall(run, item, keys, at, ...)
    if not ok then
      local why = type(reply) == 'table' and reply.err or reply
      if not (why:find('WRONGTYPE') or why:find('specified in XADD')) then error(reply, 0) end
    end
    replies[i], at = ok and reply or DAMAGED, at + item[1]
  end
  return replies
end

redis.register_function(library .. '_append', function(keys, args)
  local time, hints = redis.call('TIME'), {}
  local replies = each(keys, args[1], append, time[1] * 1000 + math.floor(time[2] / 1000), hints, {})
  for worker, ids in pairs(hints) do
    if worker ~= args[2] then redis.pcall('PUBLISH', worker, table.concat(ids, ' ')) end
  end
  return replies
end)

redis.register_function(library .. '_follow', function(keys, args)
  return each(keys, args[1], function(item, _, at)
    local followers, wanted = keys[at + 1], item[2]
    redis.call(wanted and 'SADD' or 'SREM', followers, args[2])
    return redis.call('EXPIRE', followers, 86400)
  end)
end)

redis.register_function(library .. '_probe', function() return 1 end)

local function register_reader(name, run)
  redis.register_function({
    function_name = library .. name,
    callback = function(keys, args) return each(keys, args[1], run) end,
    flags = { 'no-writes' },
  })
end

register_reader('_read', function(item, keys, at)
  local _, first, count = unpack(item)
  return redis.call('XRANGE', keys[at + 1], first .. '-0', '+', 'COUNT', count)
end)

register_reader('_head', function(_, keys, at) return head(keys[at + 1]) end)

-- Takes no batch: its keys are indexes of deadlines. One that is damaged must not hide the others.
redis.register_function({
  function_name = library .. '_overdue',
  callback = function(keys, args)
    local found = {}
    for _, key in ipairs(keys) do
      local due = redis.pcall('ZRANGEBYSCORE', key, '-inf', args[1], 'WITHSCORES', 'LIMIT', 0, args[2])
      if due.err and not due.err:find('WRONGTYPE') then return due end
      for _, part in ipairs(due) do table.insert(found, part) end
    end
    return found
  end,
  flags = { 'no-writes' },
})
