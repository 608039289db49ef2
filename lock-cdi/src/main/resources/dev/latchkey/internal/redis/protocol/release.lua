-- A holder's operations. Each replies 1 if `name` held the lock, and otherwise 0.
--
-- Uses:    call, KEPT, REVOKED, removeHolder, nowMs, formatInteger, and holders.lua,
--          holder_expiry.lua, queue.lua and admission.lua
-- Defines: renew, finishRelease, release, keepForMinimumHold

-- With `leaseMs` 0 it only checks the holder.
local function renew(lock, name, leaseMs)
  local value = readLiveHolder(lock, name)
  if value and leaseMs > 0 then
    writeHolder(lock, name, replaceExpiry(value, nowMs + leaseMs), leaseMs)
  end
  return value and 1 or 0
end

-- Follows removeHolder: removes `name` from the index and the queue, and notifies the next waiters.
local function finishRelease(lock, queue, name)
  if expiryIndexByLock[lock] then
    call('ZREM', expiryIndexByLock[lock], name, name .. REVOKED)
  end
  if call('EXISTS', queue) == 1 then
    dequeue(queue, name)
    advanceQueue(queue, summarizeHolders(lock), sweepAndReadHead(queue))
  end
end

local function release(lock, queue, name)
  local wasHeld = removeHolder(lock, name)
  finishRelease(lock, queue, name)
  return wasHeld
end

-- Keeps the key until `holdAtLeastMs` after its grant, under a name that a late renewal cannot find.
local function keepForMinimumHold(lock, queue, name, holdAtLeastMs)
  local value = readLiveHolder(lock, name)
  local expiryMs = value and string.match(value, '^%d+ %d+ (%d+)') + holdAtLeastMs
  if not value or expiryMs <= nowMs then
    return release(lock, queue, name)
  end
  call('HSET', lock, name .. KEPT, replaceExpiry(value, expiryMs))
  call('HDEL', lock, name)
  call('PEXPIRE', lock, formatInteger(expiryMs - nowMs))
  -- The first waiter's retry delay was computed from the previous expiry time.
  local firstName = readWaiters(queue, '1')[1]
  if firstName then publishWakeUp(firstName) end
  return 1
end
