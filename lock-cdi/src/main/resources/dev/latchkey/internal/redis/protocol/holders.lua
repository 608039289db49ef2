-- A lock is a hash with a TTL and one field per holder:
--
--   field  v1:<maxHolders>:<f if fair, else u>:<manager instance>:<attempt id>
--   value  <expiry time> <token> <grant time> <node and method>
--
-- maxHolders is 1 for an exclusive lock, the permits of a semaphore, or 0 for a read lock. Any other
-- content is another library's lock, which excludes ours and is never modified.
--
-- A large semaphore also has an expiry index: a sorted set of holder names, scored by expiry time.
--
-- Uses:    call, KEPT, expiryIndexCount, nowMs, staleBeforeEpoch, clockLeadMs, formatInteger
-- Defines: FOREIGN, expiryIndexByLock, parseMaxHolders, parseToken, parseExpiry, replaceExpiry,
--          hasCapacity, extendTtl, readLiveHolder, writeHolder
local FOREIGN = -1

local expiryIndexByLock = {}
for i = #KEYS - 2 * expiryIndexCount + 1, #KEYS, 2 do
  expiryIndexByLock[KEYS[i]] = KEYS[i + 1]
end

local function parseMaxHolders(name)
  return tonumber(string.match(name, '^v1:(%d+):[fu]:%w+:%d+')) or FOREIGN
end

local function parseToken(value)
  return tonumber(string.match(value, '^%d+ (%d+)'))
end

-- The entry of a registered node that no one reclaimed has lost its release, and counts as expired.
-- Any other may have been written by a slower clock before its slot was migrated; the key's TTL is exact.
local function parseExpiry(name, value)
  if staleBeforeEpoch > 0 and parseToken(value) < staleBeforeEpoch
    and string.find(name, '^v1:%d+:.:R') and string.sub(name, -#KEPT) ~= KEPT then
    return 0
  end
  return string.match(value, '^%d+') + clockLeadMs
end

local function replaceExpiry(value, expiryMs)
  return formatInteger(expiryMs) .. string.match(value, ' .*')
end

-- The admission rule of all lock kinds: whether a request with `maxHolders` can join `holderCount`
-- holders that were granted with `heldMaxHolders`.
local function hasCapacity(maxHolders, holderCount, heldMaxHolders)
  return holderCount == 0 or (maxHolders == heldMaxHolders and (maxHolders == 0 or holderCount < maxHolders))
end

local function extendTtl(key, ttlMs)
  if call('PTTL', key) < ttlMs then
    call('PEXPIRE', key, formatInteger(ttlMs))
  end
end

-- Returns the value of holder `name`, or false if it is absent or expired.
local function readLiveHolder(lock, name)
  local value = redis.pcall('HGET', lock, name)
  return type(value) == 'string' and parseExpiry(name, value) > nowMs and value
end

local function writeHolder(lock, name, value, leaseMs)
  call('HSET', lock, name, value)
  extendTtl(lock, leaseMs)
  local index = expiryIndexByLock[lock]
  if index then
    call('ZADD', index, formatInteger(nowMs + leaseMs), name)
    extendTtl(index, leaseMs)
  end
end
