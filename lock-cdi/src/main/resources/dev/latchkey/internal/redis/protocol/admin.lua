-- Operations of the admin resource and the health check.
--
-- Uses:    call, KEPT, REVOKED, nowMs, incrementCounter, readInfo, countOnlineReplicas, release, and
--          holders.lua and queue.lua
-- Defines: readSnapshot, revoke, probeHealth

-- `argument` is '<maxEntries> <HSCAN cursor>'. Reads about maxEntries holders and changes nothing.
-- Replies with the time, the lock's TTL, its field count, our holders' names and values, the waiter
-- count, the first waiters' names and tickets, and the next HSCAN cursor.
local function readSnapshot(lock, queue, argument)
  local maxEntries, cursor = string.match(argument, '(%d+) (%d+)')
  local fieldCount, holderFields, scannedCount = redis.pcall('HLEN', lock), {}, 0
  if type(fieldCount) == 'table' then
    if not string.find(fieldCount.err, 'WRONGTYPE', 1, true) then error(fieldCount) end
    fieldCount = 1
  elseif fieldCount > 0 then
    repeat
      local page = call('HSCAN', lock, cursor, 'COUNT', maxEntries)
      local fields = page[2]
      cursor, scannedCount = page[1], scannedCount + #fields / 2
      for i = 1, #fields, 2 do
        if parseMaxHolders(fields[i]) ~= FOREIGN and string.find(fields[i + 1], '^%d+ %d+ %d+ ') then
          holderFields[#holderFields + 1] = fields[i]
          holderFields[#holderFields + 1] = fields[i + 1]
        end
      end
    until cursor == '0' or scannedCount >= tonumber(maxEntries)
  end
  local waiterCount = call('ZCOUNT', queue, '(0', '+inf')
  local waiters = waiterCount > 0
    and call('ZRANGEBYSCORE', queue, '(0', '+inf', 'WITHSCORES', 'LIMIT', 0, MAX_SCANNED_WAITERS) or {}
  local nextCursor = fieldCount > 0 and cursor or '0'
  return { nowMs, call('PTTL', lock), fieldCount, holderFields, waiterCount, waiters, nextCursor }
end

-- Renames the holder so that its renewals fail. The key stays taken until the holder releases it or
-- its lease expires, unless `immediately` is set. A kept key has no running holder, so it is freed.
local function revoke(lock, queue, name, immediately)
  if readLiveHolder(lock, name .. KEPT) then
    return release(lock, queue, name .. KEPT)
  end
  local value = readLiveHolder(lock, name) or readLiveHolder(lock, name .. REVOKED)
  if value and immediately then
    release(lock, queue, name)
  elseif value then
    call('HSET', lock, name .. REVOKED, value)
    call('HDEL', lock, name)
  end
  return value and 1 or 0
end

-- Writes as a grant would, and replies with the number of online replicas, or -1 if INFO is denied.
local function probeHealth()
  incrementCounter()
  local getReplicationField, replicationText = readInfo('replication')
  return getReplicationField('role') and countOnlineReplicas(replicationText) or -1
end
