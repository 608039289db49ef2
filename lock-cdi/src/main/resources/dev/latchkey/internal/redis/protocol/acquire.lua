-- Grants a lock, or refuses it and queues the attempt. Verbs:
--
--   try                  does not queue, and leaves the queue if refused
--   wait                 queues at the end
--   wait <ticket>        queues by a ticket that all servers of a quorum share
--   wait <ticket> again  polls for an attempt that was queued with this ticket
--
-- Replies:
--
--   <token>
--   { 'granted-no-hand-off', token }  a hand-off on the node could overtake a fair waiter
--   { 'busy', retryDelayMs, ticket or 0 [, node and method [, grant time, holder id]] }
--   { 'permit-mismatch', maxHolders of the holders }
--   { 'in-grace' }
--
-- A retryDelayMs of 0 means that a sweep or a scan stopped at its limit, so the refusal is not final.
--
-- Uses:    call, nowMs, refusalEndMs, incrementCounter, and fast_acquire.lua, holders.lua,
--          holder_expiry.lua, queue.lua and admission.lua
-- Defines: grant, acquire
local FOREIGN_POLL_INTERVAL_MS = 100

local function grant(lock, queue, name, options)
  local token = incrementCounter()
  resetSharedToken()
  local leaseMs, value = formatHolder(options, token)
  writeHolder(lock, name, value, tonumber(leaseMs))
  nextSweepByLock[lock] = nil
  dequeue(queue, name)
  local forbidsHandOff = isFair(name) or (parseMaxHolders(name) > 0 and mayHaveFairWaiter(queue))
  return forbidsHandOff and { 'granted-no-hand-off', token } or token
end

local function dequeueAndAdvance(lock, queue, name)
  if dequeue(queue, name) then
    advanceQueue(queue, summarizeHolders(lock), sweepAndReadHead(queue))
  end
end

local function createBusyReply(holders, retryAtMs, ticket)
  if holders.maxHolders == FOREIGN then
    return { 'busy', FOREIGN_POLL_INTERVAL_MS, ticket, 'another library' }
  end
  local retryDelayMs = retryAtMs <= nowMs and 0 or math.min(retryAtMs - nowMs + 1, WAITER_TTL_MS)
  if holders.count == 0 then
    return { 'busy', retryDelayMs, ticket }
  end
  local grantedAtMs, origin = string.match(holders.value, '^%d+ %d+ (%d+) (.*)')
  local holderId = holders.maxHolders == 0 and 'readers' or holders.name
  return { 'busy', retryDelayMs, ticket, origin, tonumber(grantedAtMs), holderId }
end

local function acquire(lock, queue, name, options, verb)
  local shouldQueue = verb ~= 'try'
  local request = { ticket = tonumber(string.match(verb, '%d+') or ''), wasQueued = string.find(verb, 'again$') }
  if nowMs < refusalEndMs then
    -- Waiters keep their order through a recovery.
    if shouldQueue then enqueue(queue, name, request) else dequeue(queue, name) end
    return { 'in-grace' }
  end
  if not expiryIndexByLock[lock] and call('EXISTS', lock, queue) == 0 then
    return grantUnusedKey(lock, name, options)
  end
  if readLiveHolder(lock, name) then
    -- A resent request for an attempt that already holds.
    return grant(lock, queue, name, options)
  end

  local maxHolders, holders = parseMaxHolders(name), summarizeHolders(lock)
  local retryAtMs = holders.expiryMs or math.huge
  if holders.expiryMs and holders.expiryMs > nowMs then
    if maxHolders ~= holders.maxHolders and math.max(maxHolders, holders.maxHolders) > 1 then
      dequeueAndAdvance(lock, queue, name)
      return { 'permit-mismatch', holders.maxHolders }
    elseif maxHolders > 1 and holders.count >= maxHolders then
      retryAtMs = sweepHolders(lock)
      holders = summarizeHolders(lock)
    end
  end
  local admitted, unblockedAtMs = isAdmitted(queue, holders, name, request.ticket)
  if admitted then
    return grant(lock, queue, name, options)
  end
  local ticket = 0
  if shouldQueue then ticket = enqueue(queue, name, request) else dequeueAndAdvance(lock, queue, name) end
  return createBusyReply(holders, math.min(retryAtMs, unblockedAtMs or math.huge), ticket)
end
