-- Writes back a holder that the store may have lost. Its node has checked that the lock is still valid,
-- so a conflicting entry from before the recovery is one whose release was lost.
--
-- Uses:    call, KEPT, REVOKED, nowMs, incrementCounter, resetSharedToken, and holders.lua and
--          holder_expiry.lua
-- Defines: CONFLICT, reclaim
local CONFLICT = -1

-- Returns whether `name` can join the holders, after removing conflicting ones from before `epoch`.
local function removeConflicts(lock, name, epoch)
  local holders, maxHolders = summarizeHolders(lock), parseMaxHolders(name)
  -- A semaphore may exceed its permits for now: the surplus entries have no holder.
  if holders.count == 0 or (maxHolders == holders.maxHolders and maxHolders ~= 1) then return true end
  if holders.maxHolders == FOREIGN or parseToken(holders.value) >= epoch then return false end
  return call('UNLINK', lock) == 1
end

-- `argument` is '<epoch> <TTL> <age> <1 for a holdAtLeast key, else 0>[ <method>]', in milliseconds. The
-- entry gets a new counter, which marks it as live. Replies 1, 0 if it was revoked, or CONFLICT.
local function reclaim(lock, name, argument)
  local epoch, ttlMs, ageMs, isKept, origin = string.match(argument, '^(%d+) (%d+) (%d+) (%d)(.*)')
  local field = isKept == '1' and name .. KEPT or name
  if type(redis.pcall('HGET', lock, name .. REVOKED)) == 'string' then
    return 0
  elseif field == name and readLiveHolder(lock, name .. KEPT) then
    return 1 -- The release has overtaken this request.
  elseif readLiveHolder(lock, name) or readLiveHolder(lock, field) then
    call('HDEL', lock, name, field)
  elseif not removeConflicts(lock, name, tonumber(epoch)) then
    return CONFLICT
  end
  resetSharedToken()
  local value = string.format('%.0f %.0f %.0f %s%s', nowMs + ttlMs, incrementCounter(), nowMs - ageMs, ARGV[5], origin)
  writeHolder(lock, field, value, tonumber(ttlMs))
  return 1
end
